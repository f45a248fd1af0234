"""An output folder, in which nothing that a person made is ever lost."""

from collections.abc import Mapping
from pathlib import Path

from vampbic.archive.record import Found, Origin, Record, Records, State
from vampbic.base.writing import back_up, check_writable, write_files
from vampbic.errors import OutputError


class OutputFolder:
    """`overwrite` lets a file that isn't ours be replaced, once it has been backed up."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        self.path, self.overwrite = path, overwrite
        self.inspect = Records().inspect

    def check(self, path: Path, found: Found, origin: Origin) -> None:
        """Raise now if a file of that origin couldn't be written later."""
        follows_a_new_master = found.state is State.UNEDITED and origin.master
        if _needs_backup(found, origin) and not (
            self.overwrite or follows_a_new_master or path.is_dir()
        ):
            reason = (
                "exists, and isn't vampbic's"
                if found.state is State.FOREIGN
                else "holds corrections from a file that is gone"
            )
            raise OutputError(f"{path} {reason}; --overwrite replaces it, and keeps a backup")
        check_writable(path, overwrite=True)

    def write(self, contents: Mapping[Path, bytes], origin: Origin) -> list[str]:
        """Write the files together, except over edited ones. Gives what the user should know.

        Each is inspected afresh, since a person or another run may have been at work meanwhile.
        """
        found = {path: self.inspect(path) for path in contents}
        edited = [path for path in contents if found[path].state is State.EDITED]
        contents = {path: data for path, data in contents.items() if path not in edited}
        for path in contents:
            self.check(path, found[path], origin)
        notices = [f"kept {path}, which was edited" for path in edited]
        for path in contents:
            if _needs_backup(found[path], origin):
                notices.append(f"replaced {path}, and kept the old one as {back_up(path).name}")
        if contents:
            Record(self.path).add(contents, origin)
            write_files(contents, overwrite=True)
        return notices


def _needs_backup(found: Found, origin: Origin) -> bool:
    """A file that was rebuilt from a correction may be the last copy of it."""
    if found.state is State.UNEDITED:
        return found.origin.master not in (None, origin.master)
    return found.state is State.FOREIGN
