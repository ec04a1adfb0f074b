"""Files that nobody worded for this change."""

import re

from tactful.core.change import FileChange
from tactful.extract.languages import language_of

UNKNOWN_TYPE = "unknown file type"

_BY_PATH = {
    "lock file": r"""(?:\.lock|\.lockb|\.lockfile|[-.]lock\.(?:json|ya?ml|hcl)
        |(?:^|/)(?:go\.(?:work\.)?sum|npm-shrinkwrap\.json
        |package\.resolved|pylock\.toml))$""",
    "vendored": r"""(?:^|/)(?:node_modules|bower_components|_?vendor(?:ed)?|third[-_]?party|3rdparty
        |(?-i:Pods)|\.yarn|site-packages|\.venv)/""",
    "minified": r"[.-]min\.(?:m?js|css)$",
    "generated": r"""(?:\.(?:js|css)\.map|_pb2(?:_grpc)?\.pyi?|\.pb\.(?:go|cc|h)
        |\.(?:g|freezed)\.dart|\.designer\.(?:cs|vb)|[._]generated\.\w+|\.snap)$""",
    "binary": r"""\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|zip|gz|tgz|xz|bz2|7z|jar|whl
        |woff2?|[ot]tf|eot|mp[34]
        |bin|dat|db|sqlite|parquet|mov|wav|ogg|so|dll|exe|dylib|class|pyc|onnx|safetensors|xlsx|docx|pptx|wasm)$""",
    "data": r"\.(?:svg|csv|tsv|jsonl|ndjson|log|pem|crt|patch|diff)$|requirements[\w-]*\.txt$",
    "licence text": r"(?:^|/)(?:(?-i:LICEN[CS]E|COPYING)[A-Z\d.-]*|licen[cs]e)(?:\.md|\.txt)?$",
}
_PATHS = {reason: re.compile(pattern, re.I | re.X) for reason, pattern in _BY_PATH.items()}
_GENERATED = re.compile(
    r"""^[^\w\n]*(?:@generated\b|<auto-?generated
    |(?:this\ (?:file|code)\ (?:is|was)\ |code\ )?(?:
        (?:auto-?|automatically\ )generated\ (?:by|from)\ (?!default)
        |(?:auto-?|automatically\ )?generated(?:\ (?:by|from|with|file|code)\b|\ ?[^\w\s])
        .*do\ not\ (?:edit|modify)
    ))""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".json")
_MINIFIED_LINE_LENGTH = 500
_BUNDLED_LINES, _BUNDLED_LINE_LENGTH = 10, 2000


def reason_for_path(path: str) -> str | None:
    reason = next((reason for reason, pattern in _PATHS.items() if pattern.search(path)), None)
    # Without a suffix, the first line may yet name an interpreter.
    if not reason and "." in path.rpartition("/")[2] and language_of(path, "") is None:
        return UNKNOWN_TYPE
    return reason


def reason_for_content(file: FileChange, opening: str, text: str) -> str | None:
    """`opening` is the start of the file, or empty if only later hunks are known."""
    if mark := _GENERATED.search(opening[:1000]):
        # A mark that the change itself puts on an existing file does not count yet.
        line = opening.count("\n", 0, mark.start()) + 1
        if file.added is None or line not in file.added or len(file.added) >= text.count("\n"):
            return "generated"
    return "minified" if file.path.endswith(_MINIFIABLE) and _is_minified(text) else None


def _is_minified(text: str) -> bool:
    """A bundle's multi-line strings keep its mean line short, though most of it is in long ones."""
    lengths = list(map(len, text.split("\n")))
    long = [length for length in lengths if length > _BUNDLED_LINE_LENGTH]
    is_bundle = len(long) >= _BUNDLED_LINES and sum(long) > len(text) / 2
    return is_bundle or len(text) > _MINIFIED_LINE_LENGTH * len(lengths)
