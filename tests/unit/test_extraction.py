import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.core.change import Excerpt, FileChange, Message
from tactful.extract import editing
from tactful.extract.fragments import from_file
from tactful.extract.messages import from_message


def fragments(path, text, added=None, whole=True):
    file = FileChange(path, (Excerpt(text),), added and frozenset(added), whole)
    return from_file(file).fragments


def texts(path, text, kind=None, **options):
    return [found.text for found in fragments(path, text, **options) if kind in (None, found.kind)]


# In each, the comment is "the note", the string "the words", and both are inside `shut`.
FUNCTIONS = {
    "a.py": 'import skipped\nclass Pool:\n    def shut(self):\n        # the note\n        log(f"the words")\n',
    "a.js": 'import x from "skipped";\nclass Pool { shut() {\n// the note\nlog(`the words`, require("skipped")); } }',
    "a.ts": 'export * from "skipped";\nclass Pool { shut(): void {\n/* the note */\nlog("the words"); } }',
    "a.tsx": "const shut = () => {\n// the note\nreturn <p>the words</p>; };",
    "A.java": 'class Pool { void shut() {\n/** the note */\nlog("the words"); } }',
    "a.go": 'package a\nimport "skipped"\nfunc (p *Pool) shut() {\n// the note\nlog(`the words`)\n}\n',
    "a.rs": 'impl Pool { fn shut() {\n/// the note\nlog(r#"the words"#); } }',
    "a.c": '#include "skipped.h"\nchar *shut(void) {\n/* the note */\nlog("the words"); }',
    "a.cpp": 'class Pool { void shut() {\n// the note\nlog(R"(the words)"); } };',
    "a.cs": 'class Pool { void shut() {\n/// the note\nLog(@"the words"); } }',
    "a.rb": "require 'skipped'\nclass Pool\n  def shut\n    log('the words') # the note\n  end\nend\n",
    "a.php": "<?php require 'skipped'; class Pool { function shut() {\n# the note\nlog('the words'); } }",
    "a.kt": 'class Pool {\n fun shut() {\n// the note\nlog("""the words""")\n }\n}\n',
    "a.swift": 'class Pool { func shut() {\n// the note\nlog("the words") } }',
    "a.scala": 'object Pool { def shut() = {\n// the note\nlog(s"the words") } }',
    "a.sh": "shut() {\n# the note\necho 'the words'\n}\n",
    "a.lua": "require('skipped')\nfunction Pool:shut()\n--[[ the note ]]\nlog([[the words]])\nend\n",
    "a.sql": "CREATE TABLE shut (\n/* the note */\nx text DEFAULT 'the words');",
    "a.vb": 'Sub shut()\n\' the note\nLog("the words")\nEnd Sub\n',
    "a.pl": 'sub shut {\n# the note\nprint "the words";\n}\n',
}
OTHERS = {
    "a.yml": "# the note\nkey: the words\n",
    "a.html": "<!-- the note -->\n<img alt='the words'>",
    "script.html": "<script>\n// the note\n</script><style>a { content: 'the words' }</style>",
    "a.scss": "a { b: $c; // the note\n  content: 'the words' }",
    "error.c": "// the note\n#error the words\n",
    "a.css": '/* the note */\na { content: "the words" }',
    "define.h": '#define X log("the words") // the note\n',
    "a.vue": '<script>\n// the note\nlog("the words")\n</script>',
    "a.dart": "import 'package:skipped/a.dart';\n// the note\nvar x = 'the words';",
    "a.r": '# the note\nx <- "the words"',
    "Makefile": '# the note\nall:\n\techo "the words"\n',
    "Dockerfile": '# the note\nRUN echo "the words"\n',
    "a.toml": '# the note\nx = "the words"\n',
    "a.hs": '-- the note\nx = "the words"\n',
    "a.ex": '# the note\nx = "the words"\n',
    "a.ps1": "<# the note #>\n$x = 'the words'\n",
    "a.tf": '# the note\nx = "the words"\n',
    "script": "#!/usr/bin/env python3\n\n# the note\nx = 'the words'\n",
    "SHOUT.PY": "# the note\nx = 'the words'\n",
}


@pytest.mark.parametrize("path", FUNCTIONS)
def test_comments_strings_names_and_symbols(path):
    found = {(item.kind, item.text): item.symbol for item in fragments(path, FUNCTIONS[path])}
    assert found["comment", "the note"].endswith("shut")
    assert found["string", "the words"].endswith("shut")
    assert ("identifier", "shut") in found
    assert "skipped" not in str(found)


@pytest.mark.parametrize("path", OTHERS)
def test_comments_and_strings(path):
    assert "the note" in texts(path, OTHERS[path], "comment")
    assert texts(path, OTHERS[path], "string") == ["the words"]


def test_markdown_leaves_out_code_and_quotes():
    text = "# A title\n\nOne line\nand more.\n\n> a quote\n\n```\nsome code\n```\n\n- an item\n\n<!-- a note -->\n"
    assert texts("a.md", text) == ["A title", "One line\nand more.", "an item", "a note"]


def test_adjacent_line_comments_form_one():
    first, trailing, last = fragments("a.py", "# one\n#\n# two\nf()  # three\n# four\n")
    assert (first.text, first.line, first.end_line) == ("one\n\ntwo", 1, 3)
    assert (trailing.text, last.text) == ("three", "four")


def test_a_docstring_is_a_comment():
    assert texts("a.py", 'def f():\n    """One.\n\n    Two.\n    """\n', "comment") == [
        "One.\n\nTwo."
    ]


def test_only_added_lines_of_a_block_are_kept():
    assert texts("a.c", "/*\n * old\n * new\n * old\n */\n", added=[3]) == ["new"]


def test_an_identifier_is_judged_once_where_it_is_defined():
    text = "total = 1\ntotal = 2\nfresh = used(total)\nfresh = 3\n"
    assert [(item.text, item.line) for item in fragments("a.py", text, added=[2, 3, 4])] == [
        ("fresh", 3)
    ]


def test_a_list_of_single_words_is_data():
    assert texts("a.py", 'f(["one", "two",\n "傻逼"])\ng("lone", "two words")', "string") == [
        "lone",
        "two words",
    ]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("f('one')  # tactful: ignore\nf('two')\n", ["two"]),
        ("# Tactful: Ignore (a quote)\nf('one')\nf('two')\n", ["two"]),
        ("# one\n# tactful: ignore\n# two\n# three\n", ["one", "three"]),
        ("# one tactful: ignore\n# two\n", ["two"]),
        ("# tactful: ignore\nf('''\none\ntwo\n''')\n", []),
        ("f('tactful: ignore', 'one two')\n", ["tactful: ignore", "one two"]),
        ("# see `tactful: ignore`\n", ["see `tactful: ignore`"]),
    ],
)
def test_directives(text, kept):
    assert texts("a.py", text) == kept


def test_a_directive_in_markdown_and_in_a_message():
    assert texts("a.md", "<!-- tactful: ignore -->\nOne.\n\nTwo.\n") == ["Two."]
    extraction = from_message(Message("commit", "Fix it\n\ntactful: ignore\nhidden\nshown"))
    assert (extraction.fragments[0].text.split(), extraction.exemptions) == (
        ["Fix", "it", "shown"],
        1,
    )


@pytest.mark.parametrize(
    ("path", "hunk"),
    [
        ("a.c", " * the note\n */\nint f(void) {"),
        ("a.java", "}\n/**\n * the note"),
        ("a.go", " * the note\n *"),
        ("a.php", "    // the note\n    f();"),
        ("a.py", '    the note\n    """\n    return 1'),
        ("a.py", 'def f():\n    """the note'),
        ("a.py", '    """\n    the note'),
        ("a.py", "        else:\n            # the note\n    )"),
    ],
)
def test_a_hunk_that_starts_or_ends_inside_something(path, hunk):
    assert texts(path, hunk, "comment", whole=False) == ["the note"]


PIECES = [
    "#",
    "//",
    "/*",
    "*/",
    '"',
    "'",
    '"""',
    "`",
    "\n",
    "\r\n",
    "\r",
    "\f",
    " ",
    "😀",
    "池",
    "é",
    "word",
    "f(",
    ")",
    "- ",
    "<p>",
    "\\",
]


@given(
    st.sampled_from([*FUNCTIONS, *OTHERS, "a.md", "a.txt"]),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
)
def test_every_line_of_a_fragment_is_where_it_says(path, text):
    lines = text.split("\n")
    for fragment in fragments(path + ".py" * (path == "script"), text):
        for words, (line, column) in zip(fragment.text.split("\n"), fragment.starts, strict=True):
            assert lines[line - 1][column : column + len(words)] == words


@pytest.mark.parametrize(
    ("path", "text", "rewrite", "replacement"),
    [
        ("a.py", "f()  # old words\n", "", ("f()",)),
        ("a.py", "# old words\nf()\n", "", ()),
        ("a.c", "f(); /* old words */\n", "", ("f();",)),
        ("a.c", "/* old words\n * and more */ f();\n", "new", ("/* new */ f();",)),
        ("a.c", "/* old words */ f();\n", "", None),
        ("a.c", "/* old words */ f();\n", "a */ g(); /* b", None),
        ("a.py", "f('old words')\n", "it's new", None),
        ("a.py", "f('old words')\n", "", None),
        ("a.py", 'def f():\n    """old words"""\n', "", None),
        ("a.yml", "key: old words\n", "new: words", None),
    ],
)
def test_an_edit_is_offered_only_if_the_code_stays(path, text, rewrite, replacement):
    file = FileChange(path, (Excerpt(text),), bom="")
    edit = editing.propose(file, from_file(file).fragments[0], rewrite)
    assert (edit and edit.replacement) == replacement


@pytest.mark.parametrize(
    ("path", "hunk"),
    [
        (
            "a.py",
            "    Args:\n        x: the size\n        y: the added line of text\n\n    Returns:",
        ),
        ("a.c", "   It waits for the workers,\n   the added line of text\n   and then returns."),
        ("a.md", "make\n```\n\nthe added line of text\n"),
    ],
)
def test_a_hunk_from_the_middle_of_prose(path, hunk):
    assert "the added line of text" in " ".join(texts(path, hunk, whole=False))


@pytest.mark.parametrize(
    ("path", "text", "kept"),
    [
        ("a.py", 'print("Error", "word")', ["Error", "word"]),
        ("a.py", '["one",  # en\n "two",  # en\n]', ["en", "en"]),
        ("a.html", "<p>Call <code>this</code></p><pre>that</pre>", ["Call"]),
        ("a.vue", "<template><p>the words</p></template>", ["the words"]),
        ("a.rst", "Run::\n\n    some code\n\n    more code\n\nDone.\n", ["Run::", "Done."]),
        ("a.ts", 'import x = require("one"); jest.mock("two");', []),
        ("a.dart", 'f(\n source + "the words");', ["the words"]),
        (
            "a.py",
            "# Generated ids are cached, do not modify\n",
            ["Generated ids are cached, do not modify"],
        ),
        ("a.yml", "# the note\n" + "- " * 300 + "a\n", ["the note"]),
        (
            "a.py",
            "".join(" " * n + "if x:\n" for n in range(600)) + " " * 600 + "f('the words')",
            ["the words"],
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_wording_and_what_is_not(path, text, kept):
    assert texts(path, text) == kept


def test_an_edit_inside_an_old_code_sample_is_not_wording():
    assert texts("a.js", "/**\n * ```\n * sample()\n * ```\n * prose\n */", added=[3, 5]) == [
        "prose"
    ]


@pytest.mark.parametrize("fault", ['  {{- include "x" . }}', "{% if x %}", "\tb: 1", "b: c: d"])
def test_yaml_is_read_past_a_syntax_error(fault):
    assert texts("a.yml", f"a:\n{fault}\nspec:\n  # the note\n  b: 1\n", "comment") == ["the note"]


def test_a_shebang_is_not_part_of_the_comment_below():
    assert texts("a.sh", "#!/bin/sh\n# the note\n") == ["the note"]


def test_what_completes_a_hunk_is_in_no_fragment():
    (found,) = fragments("a.php", " * the words\n*/<?php ", whole=False)
    assert (found.text, found.starts[0]) == (" * the words\n*/", (1, 0))


def test_a_bundle_with_multi_line_strings_is_minified_and_one_long_line_is_not():
    code, shader = "f(a,b);" * 1000 + "\n", "s=`\n" + "void main() {}\n" * 500 + "`\n"
    assert from_file(FileChange("a.js", (Excerpt(code * 10 + shader),))).reason == "minified"
    assert texts("a.js", f"// the note\n{code * 2}{shader}", "comment") == ["the note"]
