"""Starts Chromium for tests and benchmarks."""

import shutil

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def launch(playwright, path=None):
    return playwright.chromium.launch(executable_path=path or shutil.which("chromium"), args=FLAGS)
