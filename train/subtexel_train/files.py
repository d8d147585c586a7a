"""Writing files whole."""

from pathlib import Path


def write_whole(path: Path, contents: bytes) -> None:
    """Replaces `path` only once all of `contents` is on disk."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(contents)
    partial.replace(path)
