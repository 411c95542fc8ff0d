"""`streamlit run`, from Python."""

from pathlib import Path

from streamlit.web import cli


def launch(script: Path, host: str, port: int, *, open_browser: bool) -> None:
    """Streamlit finds its other settings in `.streamlit/config.toml` beside the script."""
    options = [f"--server.address={host}", f"--server.port={port}"]
    if not open_browser:
        options.append("--server.headless=true")
    cli.main(["run", str(script), *options], prog_name="streamlit")
