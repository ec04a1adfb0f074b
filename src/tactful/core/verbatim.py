"""Patterns for text that is not wording. It is never judged and never rewritten.

Each starts at a boundary or has a bound, so that matching stays linear.
"""

CODE_SPAN = (
    r"(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^`\n]|\n(?![ \t]*\n)|(?!(?P=ticks))`){1,400}?(?P=ticks)"
)
URL = (
    r"(?:(?<![a-zA-Z])[a-zA-Z]{2,12}://|\bwww\.|\bdata:\w+/|\bmailto:)"
    r"[!#-&(-;=?-~]*(?:(?<=/)[^\x00-\x7f\s]{1,40}/[!#-&(-;=?-~]*){0,50}[#-&*+/-9=A-Z_a-z~-]"
)
EMAIL = r"(?<![\w.+-])[a-zA-Z0-9][a-zA-Z0-9_.+-]{0,63}@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+"
MENTION = r"(?<![a-zA-Z0-9_@])@[a-zA-Z0-9_](?:[a-zA-Z0-9_./-]*[a-zA-Z0-9_])?"
PATH = (
    r"(?<![a-zA-Z0-9_./~-])(?a:"
    r"(?:~|\.{1,2})?(?:/[\w.@+-]+){2,}/?|\.{1,2}/[\w.@+-]+"
    r"|[\w.-]+(?:/[\w.@+-]+)+\.[a-z]{1,5}\b|[\w-]+(?:\.[\w-]+)+(?:/[\w.@+-]+)+"
    r")"
)
BLOB = (
    r"(?<![a-zA-Z0-9+/])(?:"
    r"(?=[a-fA-F]{0,40}[0-9])(?:0x)?[0-9a-fA-F]{7,}(?![a-zA-Z0-9])"
    r"|(?=[a-zA-Z+/]{0,40}[0-9])[a-zA-Z0-9+/]{24,}={0,2}"
    r")"
)
PLACEHOLDER = (
    r"%(?:\(\w+\)|\d\$)?[-+#0]?\d{0,3}(?:\.\d{1,2})?l{0,2}[sdifuxXrqvpc@](?![a-zA-Z])"
    r"|[$#]?\{\{?(?:[^{}\s\"'][^{}\n]{0,80})?\}?\}|(?<![\w$])\$[a-zA-Z_]\w+"
)
ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|[nrt\\])"
