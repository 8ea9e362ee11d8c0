"""The workspace itself, which `NAME.update` and `NAME.eval` write to."""

from collections.abc import Sequence

from jevc.bazel.manifest import Listed, Manifest
from jevc.errors import JevcError
from jevc.files.paths import child_names, under
from jevc.limits import FILE_BYTES
from jevc.sources.disk import Disk


class Workspace(Disk):
    """The working tree, with the inputs that Bazel generates."""

    def __init__(self, root: str, manifests: Sequence[Manifest] = ()) -> None:
        super().__init__(root)
        self._generated: dict[str, Listed] = {}
        for manifest in manifests:
            if not manifest.label.startswith("//"):
                raise JevcError(f"{manifest.label} is in another repository; run this there")
            self._generated |= dict.fromkeys(manifest.generated, Listed(manifest))
            if self.read(manifest.spec) is None:
                raise JevcError(f"{manifest.spec} does not exist")

    def read(self, path: str, limit: int = FILE_BYTES) -> bytes | None:
        listed = self._generated.get(path)
        return listed.read(path, limit) if listed else super().read(path, limit)

    def files(self, folder: str = "", containing: Sequence[str] = ()) -> Sequence[str]:
        generated = under(sorted(self._generated), folder, containing)
        return sorted({*generated, *super().files(folder, containing)})

    def names(self, folder: str) -> Sequence[str]:
        return sorted({*super().names(folder), *child_names(sorted(self._generated), folder)})

    def is_ignored(self, path: str) -> bool:
        return path not in self._generated and super().is_ignored(path)
