import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.core.text import sentences
from tactful.rewrite import deletion
from tactful.rewrite.checks import passes
from tactful.rewrite.masking import Passage, locked, mask, passages, windows
from tactful.rewrite.splicing import respace, splice


def marked(text):
    """A text and its spans, from square brackets."""
    plain, spans = "", []
    for index, part in enumerate(text.replace("]", "[").split("[")):
        if index % 2:
            spans.append((len(plain), len(plain) + len(part)))
        plain += part
    return plain, spans


def test_sentences():
    text = "Use e.g. v1.2 here. It wraps\nto here\nNext line!\n\nlast 一句。两句"
    assert [text[a:b] for a, b in sentences(text)] == [
        "Use e.g. v1.2 here.",
        "It wraps\nto here",
        "Next line!",
        "last 一句。",
        "两句",
    ]


def test_only_sentences_with_a_span_are_rewritten():
    text, spans = marked("Fine. Not [fine]. Fine again. One [span. Joins] two.")
    assert [text[a:b] for a, b in passages(text, spans)] == ["Not fine.", "One span. Joins two."]


def test_a_long_sentence_is_narrowed_to_its_clauses():
    filler = "and then the pool waits for the next worker to come, " * 3
    text, spans = marked(f"{filler}but the old and [darn] driver leaks a handle, {filler}")
    assert [text[a:b] for a, b in windows(text, spans)] == [
        "but the old and darn driver leaks a handle,"
    ]


def test_code_in_chinese_is_locked_and_a_marked_abbreviation_is_not():
    passage = Passage(*marked("这个[SB]的 api 在 `get()` 里等了30秒"))
    assert [passage.text[a:b] for a, b in locked(passage)] == ["api", "`get()`", "30"]


def test_what_must_survive_is_masked():
    text, spans = marked(
        "TODO: the [sh1t] in `f(x)` and Acme cloud made @sam and Grace read src/a.py twice at https://example.com/a, v1.2 of foo_bar, {n} 😀"
    )
    masked = mask(text, spans, ["acme Cloud"])
    assert (
        masked.text == "X0: the sh1t in X1 and X2 made X3 and X4 read X5 twice at X6, X7 of X8, X9"
    )
    assert [masked.text[a:b] for a, b in masked.spans] == ["sh1t"]


@pytest.mark.parametrize("candidate", ["X0 only", "X0 X1 X1", "X0 X1 X2"])
def test_a_candidate_that_loses_or_invents_an_item_is_refused(candidate):
    assert mask(*marked("`a` [darn] `b`")).restore(candidate) is None


@given(
    st.lists(
        st.sampled_from(
            ["X1", "X", "1", " ", "\n", "`", "a", "_", "\\", "é", "%s", "http://a.b", "@a", "."]
        ),
        max_size=20,
    ).map("".join)
)
def test_masking_loses_nothing(text):
    masked = mask(text, [])
    assert masked.restore(masked.text) == text


def test_spacing_and_line_breaks_come_back():
    assert (
        respace("the darn  driver\nleaks ,  and darn\nhangs", "the driver leaks, and hangs")
        == "the driver\nleaks ,  and\nhangs"
    )
    assert splice(["One.\n", "", " Two. ", "Three.", ""]) == "One.\nTwo. Three."


@pytest.mark.parametrize(
    ("text", "candidate", "faithful"),
    [
        ("this is slow [as hell]", "this is very slow", True),
        ("which [clown] removed the lock", "why was the lock removed", True),
        ("[what clown] closes the pool twice", "the pool twice", False),
        ("do not call this [darn] thing", "do call this thing", False),
        ("[darn], the cache leaks when workers restart", "the cache leaks", False),
        ("[ugly hack] until the driver is fixed", "a driver until the driver is fixed", False),
        ("[darn] cache", "cache breaks because workers never release their locks", False),
        ("the [dumbest] way to sort", "the easiest way to sort", False),
        ("the layout looks [like crap]", "the layout looks not good", True),
        ("an [ugly] workaround", "an workaround", False),
        ("this parser is [garbage].", "this parser is.", False),
        ("less [crappy] icons", "less icons", False),
        ("merge this [darn] now", "do not merge this now", False),
        ("[don't darn well] merge this", "merge this", False),
        ("only [a clown] would skip the checksum", "skip the checksum", False),
        ("only [a clown] would skip the checksum", "the checksum should not be skipped", True),
        ("turn the [darn] cache off", "turn the cache on", False),
        (
            "this [darn] function is unsafe when called from worker threads",
            "this function is safe when called from worker threads",
            False,
        ),
        ("raise the [darn] limit from 5 to 10", "raise the limit from 10 to 5", False),
        ("the error handling is [pathetic] here", "the error handling is here", False),
        ("the [darn] pool is closed\ntwice", "the pool is closed twice", False),
        ("[别他妈]改这个文件", "改这个文件", False),
        ("retry 3 times ([darn] it)", "retry 3 times (it", False),
        ("retry 3 times, [darn]", "retry 4 times", False),
        ("这个[傻逼]接口不支持分页", "这个接口不支持分页", True),
        ("这个[傻逼]接口不支持分页", "这个接口支持分页", False),
        ("这个接口写得[像屎]", "这个接口写得", False),
        ("这个接口写得[像屎]", "这个接口写得很好", False),
    ],
)
def test_faithfulness(text, candidate, faithful):
    assert passes(Passage(*marked(text)), candidate) == faithful


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("[darn]HTTPRetry", "httpRetry"),
        ("_fix_[darn]_bug_", "_fix_bug_"),
        ("[Darn]Pool", "Pool"),
        ("[DARN]_LIMIT", "LIMIT"),
        ("[darn]_2", None),
        ("[darn]", None),
        ("[darn]Class", None),
        ("[darn]_elif", None),
        ("isNot[Darn]", None),
        ("m_[darn]Count", "m_count"),
        ("größe_[darn]", "größe"),
        ("user$[darn]$id", "user$id"),
    ],
)
def test_names_keep_their_casing(name, expected):
    assert deletion.from_name(*marked(name)) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[他妈的]，连接池又满了", "连接池又满了"),
        ("连接池又满了，[烦死]了。", "连接池又满了。"),
        ("这个接口[他妈的]又超时了", "这个接口又超时了"),
        ("[妈的少]写一个斜杠", "少写一个斜杠"),
        ("[这逻辑极其傻逼]，但合同就是这么写的", None),
        ("这是哪个[傻逼]写的", None),
        ("[你是猪]吗？", ""),
    ],
)
def test_chinese_loses_only_whole_clauses_and_expletives(sentence, expected):
    assert deletion.from_chinese(*marked(sentence)) == expected
