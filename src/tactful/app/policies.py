"""Find the policy, its template and its adapters, on disk or in a repository."""

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tactful.core.errors import AdapterError, PolicyError
from tactful.diff.decoding import decode
from tactful.inference import adapter
from tactful.policy.model import POLICY_FILES, Policy

if TYPE_CHECKING:
    from tactful.report.templating import TeamTemplate

Reader = Callable[[str], bytes | None]


@dataclass(frozen=True)
class FoundPolicy:
    policy: Policy
    name: str | None = None
    """None where there is no file, and the defaults hold."""
    template: "TeamTemplate | None" = None
    adapters: Mapping[str, adapter.Adapter] = field(default_factory=dict)
    """By the policy's name for each."""

    @property
    def files(self) -> list[str]:
        """The policy, its template and its adapters, which are never judged."""
        if self.name is None:
            return []
        template = self.policy.report.template
        adapters = [
            posixpath.join(found.name, file)
            for found in self.adapters.values()
            for file in (adapter.MANIFEST, adapter.WEIGHTS)
        ]
        return [self.name, *([_beside(self.name, template)] if template else []), *adapters]


def project_root(start: Path) -> Path:
    """The nearest folder that holds a policy or is the top of a checkout; otherwise `start`."""
    marks = (*POLICY_FILES, ".git")
    return next(
        (folder for folder in (start, *start.parents) if any((folder / m).exists() for m in marks)),
        start,
    )


def on_disk(root: Path) -> Reader:
    def read(name: str) -> bytes | None:
        try:
            return (root / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise PolicyError(
                f"Cannot read {root / name}: {error.strerror}", "Name a readable file."
            ) from error

    return read


def find(
    read: Reader,
    name: str | None = None,
    adapter_folder: str | None = None,
    read_given: Reader | None = None,
) -> FoundPolicy:
    """The named policy, which must exist, or else the repository's own, which need not.

    `adapter_folder` takes the place of the policy's `adapter`. It is on disk, or in `read_given`.
    """
    found = _policy(read, name)
    if adapter_folder:
        found = replace(found, policy=replace(found.policy, adapter=adapter_folder))

    def load(folder: str) -> adapter.Adapter:
        if folder == adapter_folder:
            return _adapter(read_given or on_disk(Path()), folder)
        if not _is_inside(folder):
            raise PolicyError(
                f"{found.name}: `adapter` names {folder}, which is not in the policy's folder",
                "Give its path from there.",
            )
        return _adapter(read, _beside(found.name or "", folder))

    return with_adapters(found, load)


def _policy(read: Reader, name: str | None) -> FoundPolicy:
    for candidate in [name] if name else POLICY_FILES:
        if (data := read(candidate)) is not None:
            policy = parse(data, candidate)
            return FoundPolicy(policy, candidate, _template(read, policy, candidate))
    if name:
        raise PolicyError(
            f"There is no policy file {name}",
            "Check the path. In CI it must be on the default branch.",
        )
    return FoundPolicy(Policy())


def local(root: Path, given: str | None, adapter_folder: str | None = None) -> FoundPolicy:
    return find(on_disk(root), str(Path(given).absolute()) if given else None, adapter_folder)


def with_adapters(found: FoundPolicy, load: Callable[[str], adapter.Adapter]) -> FoundPolicy:
    """An adapter is refused if its self-check found a risk that the policy does not accept."""
    adapters = {name: load(name) for name in found.policy.adapters}
    for loaded in adapters.values():
        if risks := [risk for risk in loaded.risks if risk not in found.policy.accept]:
            raise AdapterError(
                f"The adapter in {loaded.name} is refused: its self-check found {', '.join(risks)}",
                "See `tactful adapter inspect`, and train it on more examples. "
                f"To use it as it is, put `accept: [{', '.join(risks)}]` in the policy.",
            )
    return replace(found, adapters=adapters)


def adapter_on_disk(folder: str | Path) -> adapter.Adapter:
    return _adapter(on_disk(Path()), str(folder))


def _adapter(read: Reader, folder: str) -> adapter.Adapter:
    return adapter.load(folder, lambda file: read(posixpath.join(folder, file)))


def catalogue(folder: str) -> list[Path]:
    """The adapters in a folder and the folders under it."""
    if not Path(folder).is_dir():
        raise AdapterError(f"There is no folder {folder}", "Name the one that holds the adapters.")
    return sorted(path.parent for path in Path(folder).rglob(adapter.MANIFEST))


def parse(data: bytes, name: str) -> Policy:
    from tactful.policy import loading  # The defaults do without YAML.

    return loading.load(decode(data), name)


def _template(read: Reader, policy: Policy, policy_name: str) -> "TeamTemplate | None":
    path = policy.report.template
    if path is None:
        return None
    data = read(_beside(policy_name, path)) if _is_inside(path) else None
    if data is None:
        raise PolicyError(
            f"{policy_name}: `report.template` names {path}, which is not in the policy's folder",
            "Give its path from there, or remove the key.",
        )

    from tactful.report.markdown import compile_template

    return compile_template(decode(data), path)


def _is_inside(path: str) -> bool:
    return not posixpath.normpath(path).startswith(("/", ".."))


def _beside(policy_name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(policy_name), path))
