"""The design route."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router
from pydantic import BaseModel, Field
from pydantic_core import to_json

from afvdesign.rules.charts.ids import Aspect, CategoryId
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import MalformedDesign, design_to_json, read_design
from afvdesign.rules.design.house import reported
from hulldown.core.files import FileRefused, NotJson

router = Router(tags=["designs"])


class Finding(BaseModel):
    code: str
    message: str


class WorksheetLine(BaseModel):
    label: str
    grams: int
    cost: int


class HouseFigure(BaseModel):
    path: str
    value: float | str
    printed: float | str = Field(description="On an added weapon, its original's")


class EvaluationReply(BaseModel):
    legal: bool
    problems: list[Finding] = Field(description="Every broken rule")
    warnings: list[Finding] = Field(description="Advice")
    category: CategoryId
    used_grams: int
    spare_grams: int
    cost: int
    crew: int = Field(description="Without passengers")
    lines: list[WorksheetLine]
    armor: dict[Aspect, int]
    armor_vs_laser: dict[Aspect, int] = Field(description="Paint and aerosol are not counted")
    speeds: dict[str, int | None] | None = Field(
        description="In kph, null where impassable; null altogether if the suspension cannot carry the hull"
    )
    smallest_tons: int | None = Field(description="The least tonnage at which the design is legal as it is")
    rules: str = Field(default="", description="The rule set's name. Left out under the printed charts")
    house_figures: list[HouseFigure] = Field(
        default=[], description="Those that bear on the design; likewise"
    )


def _design_schema() -> Any:
    """With its parts written in place, since the schema's own references mean nothing in an OpenAPI page."""
    schema = Design.model_json_schema()
    parts = schema.pop("$defs")

    def in_place(node: Any) -> Any:
        if isinstance(node, list):
            return [in_place(item) for item in node]
        if not isinstance(node, dict):
            return node
        part = parts[node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        return {key: in_place(value) for key, value in (part | node).items() if key != "$ref"}

    return in_place(schema)


_BODY = {"schema": _design_schema(), "example": design_to_json(example("m1-abrams"))}


@router.post(
    "/designs/evaluate",
    response=EvaluationReply,
    summary="Weigh, price and check a design",
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
)
def evaluate_design(request: HttpRequest) -> HttpResponse:
    """The body is a design file. One that is malformed gets 422, and one that is not JSON gets 400."""
    try:
        design = read_design(request.body)
    except MalformedDesign as refusal:
        faults = [
            {"loc": ["body", *field.split(".")], "msg": f"{field}: {why}."} for field, why in refusal.faults
        ]
        return JsonResponse({"detail": faults}, status=422)
    except FileRefused as refusal:
        return JsonResponse({"detail": str(refusal)}, status=400 if isinstance(refusal, NotJson) else 422)
    return HttpResponse(to_json(reported(evaluate(design))), content_type="application/json")
