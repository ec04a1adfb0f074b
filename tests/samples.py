"""Texts that many tests share. The shipped detector is sure about each."""

ABUSE = "you are an idiot, the pool is closed twice"
"""Fails, and has a rewrite."""
SWEARING = "this fucking driver leaks the handle"
"""Warns, and is rewritten as `POLITE`."""
POLITE = "this driver leaks the handle"
MILD = "damn, the offset is wrong"
"""A note."""
CHINESE = "哪个傻逼写的这段代码"
CLEAN = "kill the child if it hangs"


def python(comment):
    return f"class Pool:\n    def close(self):\n        # {comment}\n        self.handle.close()\n"


def diff(comment):
    return f"--- a/db.py\n+++ b/db.py\n@@ -0,0 +1 @@\n+# {comment}\n"
