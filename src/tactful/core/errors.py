"""Reasons why a run cannot finish. Each carries its cause and its remedy."""


class TactfulError(Exception):
    """Tactful could not run. `str()` gives one message that is fit for the user."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)

    def __str__(self) -> str:
        cause, remedy = self.args
        return f"{cause.rstrip('.')}. {remedy}"


class InputError(TactfulError):
    """A file, diff, revision or setting is missing or unusable."""


class PolicyError(TactfulError):
    """The policy, or a template that it names, is invalid."""


class ModelError(TactfulError):
    """A model folder is missing or damaged."""


class AdapterError(TactfulError):
    """A team adapter is missing, damaged, made for another model, or not accepted."""


class PlatformError(TactfulError):
    """GitHub or GitLab did not do what was asked."""


class NotFoundError(PlatformError):
    """The platform has no such thing, or hides it from this token."""


class ForbiddenError(PlatformError):
    """The token lacks a permission."""


class RejectedError(PlatformError):
    """The platform refused the content of a request."""


class UnavailableError(PlatformError):
    """A passing fault. A write that ends this way may or may not have happened."""
