"""A client for engram9, a git-native memory for agents."""

from ._client import AsyncEngram9, Engram9
from ._errors import Engram9Error, NoAnswerError

__all__ = ["AsyncEngram9", "Engram9", "Engram9Error", "NoAnswerError"]
