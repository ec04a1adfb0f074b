"""Which parser reads which file."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal, NamedTuple


class Language(NamedTuple):
    parser: Literal["tree-sitter", "pygments", "plain"]
    name: str


_GRAMMARS = {
    "bash": ".sh .bash .zsh .ksh .bats .bashrc .zshrc .profile pkgbuild",
    "c": ".c",
    "c_sharp": ".cs .csx",
    "cpp": ".cc .cpp .cxx .c++ .h .hh .hpp .hxx .inl .ipp .cu .cuh .ino",
    "css": ".css .wxss",
    "go": ".go",
    "html": ".html .htm .xhtml .svelte .vue .astro .wxml .erb .j2 .jinja .cshtml .razor"
    " .resx strings.xml",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "kotlin": ".kt .kts",
    "lua": ".lua",
    "markdown": ".md .markdown .mdx .rmd",
    "php": ".php .phtml",
    "python": ".py .pyi .pyw .bzl .bazel .star",
    "ruby": ".rb .rake .gemspec gemfile rakefile podfile vagrantfile",
    "rust": ".rs",
    "scala": ".scala .sc .sbt",
    "sql": ".sql",
    "swift": ".swift",
    "tsx": ".tsx",
    "typescript": ".ts .mts .cts",
    "yaml": ".yml .yaml",
}
# Where Pygments knows no lexer for a name, or its first guess is a rarer language.
_LEXERS = {
    "cmake": "cmakelists.txt",
    "docker": "dockerfile containerfile .dockerfile",
    "groovy": "jenkinsfile .gradle",
    "ini": ".cfg .conf .env .editorconfig .gitignore .gitattributes .dockerignore codeowners",
    "json": ".json .jsonc .json5 .ipynb",
    "less": ".scss .less",
    "make": "makefile gnumakefile makefile.am makefile.in .mk",
    "objective-c": ".m",
    "perl": ".pl .pm .t",
    "r": ".r",
    "terraform": ".tfvars",
    "verilog": ".v",
    "vb.net": ".vb .bas .vba .cls",
    "xml": ".xml .xaml .csproj .plist",
}
_PLAIN = ".txt .text .rst .adoc .asciidoc .org readme changelog changes news todo contributing"
_INTERPRETERS = {
    "python": ".py",
    "node": ".js",
    "ruby": ".rb",
    "perl": ".pl",
    "php": ".php",
    "sh": ".sh",
}
_SHEBANG = re.compile(rf"#!.{{0,80}}?({'|'.join(_INTERPRETERS)})[\d.]*\b")

_KNOWN = {
    **{
        key: Language("tree-sitter", name)
        for name, keys in _GRAMMARS.items()
        for key in keys.split()
    },
    **{key: Language("pygments", name) for name, keys in _LEXERS.items() for key in keys.split()},
    **dict.fromkeys(_PLAIN.split(), Language("plain", "text")),
}


# These grammars' scanners crash on some 250 levels of nesting, and Python's takes quadratic time
# over a run of comment lines. A simpler parser reads such a file instead.
_SIMPLER = {
    "python": Language("pygments", "python"),
    "yaml": Language("pygments", "yaml"),
    "markdown": Language("plain", "text"),
}
_TOO_MUCH = re.compile(r"^(?:[ \t>]|[-*+?:][ \t]){120}|^[^#\n]++(?:\n\s*+#.*+){2000}", re.MULTILINE)


def language_of(path: str, text: str) -> Language | None:
    language = _by_name(path, text)
    if language and language.name in _SIMPLER and _TOO_MUCH.search(text):
        return _SIMPLER[language.name]
    return language


def _by_name(path: str, text: str) -> Language | None:
    name = path.rpartition("/")[2].lower()
    stem, _, suffix = name.rpartition(".")
    if known := _KNOWN.get(name) or _KNOWN.get(f".{suffix}" if "." in name else ""):
        return known
    if shebang := _SHEBANG.match(text):
        return _KNOWN[_INTERPRETERS[shebang[1]]]

    if lexer := _lexer_for(name):
        return Language("pygments", lexer)
    return _KNOWN.get(stem) or (
        _KNOWN.get("." + stem.rpartition(".")[2]) if suffix == "in" else None
    )


def _lexer_for(name: str) -> str | None:
    """Pygments' own search tries a thousand patterns, and loads every plugin that is installed."""
    from pygments.lexers import find_lexer_class_by_name

    lexers, globs = _file_patterns()
    suffixes = [f"*{name[at:]}" for at, character in enumerate(name) if character == "."]
    found = [
        (alias, "*" not in pattern)
        for pattern in (name, *suffixes, *(glob for glob in globs if fnmatchcase(name, glob)))
        for alias in lexers.get(pattern, ())
    ]

    def rating(item: tuple[str, bool]) -> tuple[float, str]:
        lexer = find_lexer_class_by_name(item[0])
        return lexer.priority + 0.5 * item[1], lexer.__name__

    return (max(found, key=rating) if len(found) > 1 else next(iter(found), (None,)))[0]


@cache
def _file_patterns() -> tuple[dict[str, list[str]], list[str]]:
    """The lexers for each pattern, and the patterns that are more than a name or a suffix."""
    from pygments.lexers import get_all_lexers

    lexers: defaultdict[str, list[str]] = defaultdict(list)
    for _, aliases, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns:
            lexers[pattern] += aliases[:1]
    return lexers, [p for p in lexers if "[" in p or "*" in p.removeprefix("*.")]
