"""Fill templates in Jinja's sandbox. A team's own runs in a worker, as it may never end."""

from functools import cache, partial
from typing import Any, NamedTuple

from jinja2 import FileSystemLoader, StrictUndefined, TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tactful.core.assets import TEMPLATES
from tactful.core.errors import PolicyError
from tactful.workers import pool

MAX_CHARACTERS = 200_000
"""Of a template, and of what is kept of its output."""
_REMEDY = "Mend the template, or unset `report.template`."


class TeamTemplate(NamedTuple):
    name: str
    source: str

    def fill(self, **values: Any) -> str:
        if len(self.source) > MAX_CHARACTERS:
            raise PolicyError(f"{self.name} is longer than {MAX_CHARACTERS:,} characters", _REMEDY)
        if (text := pool.one(partial(_filled, self, values))) is None:
            raise PolicyError(f"{self.name} takes too much time or memory", _REMEDY)
        return text


def fill(name: str, **values: Any) -> str:
    """One of our own."""
    return _environment().get_template(name).render(**values)


def _filled(template: TeamTemplate, values: dict[str, Any]) -> str:
    try:
        text = _environment().from_string(_parsed(template.source)).render(**values)
    except TemplateSyntaxError as error:
        raise PolicyError(
            f"{template.name}, line {error.lineno}: {error.message}", _REMEDY
        ) from error
    except MemoryError:
        raise
    except Exception as error:  # A team's template can raise anything.
        raise PolicyError(f"The report template failed: {str(error)[:600]}", _REMEDY) from error
    return text[:MAX_CHARACTERS].encode(errors="replace").decode()


def _parsed(source: str) -> nodes.Template:
    """Jinja itself ignores a block that overrides nothing."""
    tree = _environment().parse(source)
    if tree.find(nodes.Extends):
        known = _environment().get_template("report.md.j2").blocks
        for node in tree.body:
            if isinstance(node, nodes.Block) and node.name not in known:
                problem = f"the report has no block `{node.name}`, only {', '.join(known)}"
                raise TemplateSyntaxError(problem, node.lineno)
    return tree


@cache
def _environment() -> ImmutableSandboxedEnvironment:
    return ImmutableSandboxedEnvironment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
