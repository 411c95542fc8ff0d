"""`streamlit run`, from Python."""

import os
from pathlib import Path

from streamlit.web import cli

# Streamlit runs the script afresh, so these reach it through the environment.
NO_LINK, NO_TRAINER = "_GPAL_NO_LINK", "_GPAL_NO_TRAINER"


def launch(
    script: Path, host: str, port: int, *, open_browser: bool, link: bool, trainer: bool
) -> None:
    """Streamlit finds its other settings in `.streamlit/config.toml` beside the script."""
    os.environ.update({NO_LINK: "" if link else "1", NO_TRAINER: "" if trainer else "1"})
    options = [f"--server.address={host}", f"--server.port={port}"]
    if not open_browser:
        options.append("--server.headless=true")
    cli.main(["run", str(script), *options], prog_name="streamlit")
