"""From a request to choices, each with its reason, and to the routines that they give."""

from etagen.plan.base import Plan
from etagen.plan.library import Library, build_library
from etagen.plan.planner import in_named_mode, make_plan
from etagen.plan.request import Options, Request

__all__ = ["Library", "Options", "Plan", "Request", "build_library", "in_named_mode", "make_plan"]
