"""The five tools as a model sees them. Their docstrings and fields are all the manual that it has."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BeforeValidator, Field

from validate_layout import __version__
from validate_layout.mcp_server import follow_up
from validate_layout.mcp_server.allowed import Allowed
from validate_layout.mcp_server.checks import Checks
from validate_layout.mcp_server.finding import Asked
from validate_layout.mcp_server.replies import Reply
from validate_layout.mcp_server.turns import Turns
from validate_layout.model.profile import ASPECTS
from validate_layout.model.request import CHANGES

INSTRUCTIONS = (
    "Tells whether an AI render of a room is still the room in the photo: its walls, ceiling, windows and "
    "doors. Use it when the user asks whether renders kept their room, and after a room has been restyled "
    "from a photo. Start with check_renders, and do what each reply says until one begins its verdicts with "
    '"Done". The tools give the verdicts; never give one from your own impression. They take paths of files, '
    "and can't see a picture that is attached to the chat."
)


def _as_list(given: Any) -> Any:
    """Models give one text for a list of one, and null for nothing."""
    return [given] if given and isinstance(given, str) else given or []


Text = Annotated[str, BeforeValidator(lambda given: "" if given is None else given)]
Texts = Annotated[list[str], BeforeValidator(_as_list)]
Render = Annotated[str, Field(description="A checked render: its path or, with `project`, its name.")]
ItsProject = Annotated[Text, Field(description="The render's project, if it is in one.")]


def server_for(allowed: Allowed) -> MCPServer:
    server = MCPServer("validate-layout", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    checks, turns = Checks(allowed), Turns()

    def tool(title: str, *, sends: bool = False) -> Callable[[Callable[..., CallToolResult]], None]:
        hints = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=sends)
        return lambda function: server.add_tool(
            function,
            title=title,
            description=" ".join((inspect.getdoc(function) or "").split()),
            annotations=hints,
            structured_output=False,
        )

    def in_root(work: Callable[..., Reply], *arguments: object) -> Reply:
        return work(allowed.root, *arguments)

    @tool("Check renders", sends=allowed.may_send)
    def check_renders(
        photo: Annotated[Text, Field(description="The path of the real room's photo.")] = "",
        renders: Annotated[
            Texts, Field(description="Paths of renders that were made from it, or of their folder.")
        ] = [],
        project: Annotated[
            Text,
            Field(
                description="A name under projects/, or a folder with references/ and renders/. All its "
                "renders are checked, each against its own photo, unless `photo` or `renders` narrow it."
            ),
        ] = "",
        profile: Annotated[
            Literal["redesign", "listing"] | None,
            Field(
                description="redesign, the usual one, keeps the building and frees the style. listing is for "
                "a picture that advertises a property: floors, cabinets, fixtures and views must stay too."
            ),
        ] = None,
        keep: Annotated[
            Texts, Field(description=f"What the user said must also stay: {', '.join(ASPECTS)}.")
        ] = [],
        expect: Annotated[
            Texts,
            Field(
                description="Changes to the building that the user asked for, which must be there. Each is "
                f"'NAME: CHANGE', as in 'window on the left wall: larger'. CHANGE is {', '.join(CHANGES)}."
            ),
        ] = [],
        ignore: Annotated[
            Texts,
            Field(
                description="Where the user allows any change. Each is an element's name, a mask's path, or "
                "a box as 'left,top,right,bottom' in fractions of the photo. Never add one to get a PASS."
            ),
        ] = [],
        forget: Annotated[
            list[Literal["expect", "ignore"]],
            BeforeValidator(_as_list),
            Field(description="A project remembers `expect` and `ignore`. Name one to take it back."),
        ] = [],
    ) -> CallToolResult:
        """Check whether AI renders of a room kept the room in its photo: walls, ceiling, windows and doors.
        Start here. Give `photo` and `renders`, or `project`; with no arguments, it lists the projects and
        pictures that there are. Paths count from the server's folder. The reply is either the verdicts
        (PASS, FAIL or REVIEW) or a packet of pictures for you to look at and answer with record_look. Work
        is saved, so calling again with the same arguments goes on where it stopped, and repeats the rules.
        """
        lists = (tuple(each) for each in (keep, expect, ignore, forget))
        return turns.take(checks.check, Asked(photo, tuple(renders), project, profile or "", *lists))

    @tool("Record a look")
    def record_look(
        answer: Annotated[
            dict[str, Any] | str,
            Field(
                description='The JSON that the packet asks for, with its "packet": an object, or its text.'
            ),
        ],
    ) -> CallToolResult:
        """Hand in what you saw in the pictures of a packet. Answer only from the pictures: boxes are held
        against them, and a guess is refused. The reply is the next packet, a second look at a doubtful
        place, or the verdicts. Go on until you have the verdicts, without asking the user in between.
        """
        return turns.take(checks.record, answer)

    @tool("Record the user's decision")
    def decide(
        render: Render,
        verdict: Literal["pass", "fail"],
        reason: Annotated[str, Field(description="Why, in the user's own words.")],
        project: ItsProject = "",
    ) -> CallToolResult:
        """Record that the user accepts or rejects a checked render. Call it only for what the user has said
        in so many words, never for your own opinion or to clear a REVIEW: it overrules every check, and is
        kept under the user's name.
        """
        return turns.take(in_root, follow_up.decide, render, project, verdict.upper(), reason)

    @tool("Mend a render", sends=allowed.may_inpaint)
    def fix(
        render: Render,
        project: ItsProject = "",
        inpaint: Annotated[
            bool,
            Field(
                description="Have an image model on fal.ai paint the faults anew, at a charge. Only if the "
                f"user agrees.{'' if allowed.may_inpaint else ' This server was not started to allow it.'}"
            ),
        ] = False,
        seed: Annotated[int, Field(description="For `inpaint`: another seed paints another.")] = 0,
    ) -> CallToolResult:
        """For a render that failed: say how best to put it right, and write masks and a prompt for an image
        editor. Where it can look right, also write a mended draft, which then needs check_renders. The render
        itself is never changed. Free, unless `inpaint` is set.
        """
        return turns.take(follow_up.fix, allowed, render, project, inpaint, seed)

    @tool("Make a page")
    def make_page(
        project: Annotated[Text, Field(description="Show all its checked renders.")] = "",
        renders: Annotated[Texts, Field(description="Show only these checked renders.")] = [],
        client: Annotated[
            bool, Field(description="A page to send to a client: only what passed, and no numbers.")
        ] = False,
        file: Annotated[Text, Field(description="Its path, ending in .html. By default, nearby.")] = "",
    ) -> CallToolResult:
        """Write one HTML page with before and after pictures of checked renders, and return its path. Give
        `project`, or `renders`. Without `client` it is the user's own page, with every verdict and finding.
        """
        return turns.take(in_root, follow_up.make_page, project, renders, client, file)

    return server
