"""What holds for any text: offsets, masking, escaping and applied suggestions."""

import ast
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tactful.core.blanking import blank
from tactful.core.change import Fragment
from tactful.core.findings import Detection, Finding
from tactful.core.text import sentences
from tactful.detect.preparation import passages
from tactful.diff.files import read_files
from tactful.diff.patch import Entry, Patch
from tactful.extract import editing, parsing
from tactful.extract.fragments import from_file
from tactful.extract.languages import language_of
from tactful.report.escaping import code, printable, to_json
from tactful.report.quoting import quote
from tactful.rewrite.masking import mask
from tactful.rewrite.splicing import respace


def joined(pieces, most=12, least=0):
    return st.lists(st.sampled_from(pieces), min_size=least, max_size=most).map("".join)


WIDE = ["😀", "👩‍💻", "连接池", "é", "e\u0301", "İ", "ß"]
ITEMS = ["`a b`", "http://a.b/c", "me@a.io", "@sam", "./a/b.py", "%s", "\\n", "TODO", "42", "X0"]
TEXT = joined([*WIDE, *ITEMS, *"\t\n _。", "\r\n", ". ", "word ", "LOUD", "aName", " d a r n "])
HOSTILE = joined([*"`\n\r\x1b\x85\u202e\u2028\ud800*<\\ a😀", "``", "##[", "<b>", "[a](b)"])
KINDS = st.sampled_from(["comment", "string", "identifier", "prose", "commit", "review"])
WORDING = joined([*WIDE, " pool", "\tshut"], most=4).map("the{}".format)
SOURCES = {
    "a.py": ["x = '😀池'\t# {}", "if x:\n\tf('😀', \"{}\")", 'def f():\n\t"""{}"""'],
    "a.c": ["int x;\t/* 😀 */ int y; /* {} */", "/*\n\t * {}\n\t */"],
    "a.go": ["package a\n\nvar x = `{}` // 😀"],
    "a.js": ["f('😀', '{}');", "\t// {}"],
    "a.md": ["{}"],
    "a.pl": ["f('😀');\t# {}"],
    "a.yml": ["key: 1 # {}"],
}


@given(TEXT, KINDS)
def test_blanking_covers_characters_and_moves_none(text, kind):
    text = f"{text} kill switch {text}"
    blanked = blank(text, kind, ("kill switch",))
    assert "kill" not in blanked
    assert all(new in (old, " ", "_") for old, new in zip(text, blanked, strict=True))


@given(TEXT)
def test_sentences_hold_all_of_the_text_once(text):
    found = [text[start:end] for start, end in sentences(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@given(TEXT, KINDS)
def test_each_letter_of_a_passage_leads_back_to_itself(text, kind):
    text = f"some {text}"
    found = passages(text, kind)
    origins = [at for passage in found for at in passage.origins]
    assert origins[0] == 0
    assert origins == sorted(origins)
    for passage in found:
        for at, letter in enumerate(passage.text):
            start, end = passage.to_fragment((at, at + 1))
            assert 0 <= start < end <= len(text)
            assert letter in " _" or letter.lower()[0] == text[start:end].lower()[0]


@given(TEXT, TEXT, st.sampled_from([*ITEMS[:-1], "red team"]))
def test_a_mask_hides_items_and_keeps_the_marked_words_marked(before, after, item):
    text = f"{before}\n\nso darn slow {item} now\n\n{after}"  # No code span crosses a blank line.
    start = text.index("darn")
    masked = mask(text, [(start, start + 4)], ["red team"])
    assert [masked.text[a:b] for a, b in masked.spans] == ["darn"]
    assert item not in re.sub(r"X\d+", "", masked.text)
    assert masked.restore(masked.text.replace("darn", "very")) == text.replace("darn", "very")


@given(TEXT, TEXT)
def test_respacing_changes_only_white_space(original, candidate):
    assert "".join(respace(original, candidate).split()) == "".join(candidate.split())
    assert respace(original, " ".join(original.split())) == original.strip()


@given(HOSTILE)
def test_escaped_text_is_one_inert_line(text):
    shown = printable(text := f"a{text}z")
    assert shown.isprintable()
    assert "##[" not in shown
    (inline,) = MarkdownIt().parseInline(code(text))
    assert [(token.type, token.content) for token in inline.children] == [("code_inline", shown)]
    assert to_json(text).removesuffix("\n").isprintable()
    assert json.loads(to_json(text).encode()) == text


@given(TEXT, TEXT, st.integers(1, 30))
def test_a_quote_marks_the_words_and_knows_their_line(before, after, times):
    text = f"{before * times}idiot{after * times}"
    start = text.index("idiot")
    starts = tuple((7 + line, 0) for line in range(text.count("\n") + 1))
    found = Detection(0.9, ((start, start + 5),), "insult", 2)
    shown = quote(Finding("", Fragment(text, "comment", "a.py", starts), found, "warn"))
    assert shown.parts[1::2] == ["idiot"]
    assert shown.line == 7 + text.count("\n", 0, start)
    assert "\n" not in shown.text
    assert len(shown.text) < 350


@given(
    st.sampled_from([(path, form) for path, forms in SOURCES.items() for form in forms]),
    WORDING,
    WORDING,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
)
def test_an_applied_suggestion_changes_only_the_wording(source, before, after, end, bom, ended):
    path, form = source
    text = bom + (form.format(f"{before} darn {after}") + "\n" * ended).replace("\n", end)
    entry = Entry(path, None, Patch(added=frozenset(range(1, 9))))
    (raw,) = read_files([entry], lambda _: None, lambda *_: [text.encode()])
    file = raw.decoded()
    (fragment,) = (found for found in from_file(file).fragments if "darn" in found.text)

    edit = editing.propose(file, fragment, fragment.text.replace("darn", "慢 🐢"))

    lines = text.split(end)
    lines[edit.line - 1 : edit.end_line] = edit.replacement
    applied = end.join(lines)
    assert applied == text.replace("darn", "慢 🐢")
    assert parsing.is_valid(language_of(path, applied), applied.removeprefix(bom))
    if path == "a.py":
        ast.parse(applied.encode())


@pytest.mark.filterwarnings("ignore:.*invalid escape sequence")
@given(
    st.sampled_from(["x = 1  # {}\ny = 2\n", "x = '{}'\ny = 2\n", 'x = """{}"""\ny = 2\n']),
    joined([*"'\"\\\n\r#;😀", '"""', " z ", "' + '", "\\n"], most=3),
)
def test_no_rewrite_changes_what_python_runs(form, extra):
    def shape(text):
        return [type(node) for node in ast.walk(ast.parse(text))]

    text = form.format("old words")
    entry = Entry("a.py", None, Patch(added=frozenset([1])))
    (raw,) = read_files([entry], lambda _: None, lambda *_: [text.encode()])
    (fragment,) = from_file(raw.decoded()).fragments
    if edit := editing.propose(raw.decoded(), fragment, f"new{extra}"):
        assert shape("\n".join([*edit.replacement, "y = 2"])) == shape(text)
    else:
        assert extra.strip("😀;#")
