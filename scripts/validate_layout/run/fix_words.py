"""What `fix` did, in a few lines."""

from validate_layout.common import console
from validate_layout.present.summary import describe
from validate_layout.present.words import short_path
from validate_layout.run.fix import Fixed


def described(fixed: Fixed) -> str:
    mask, alpha_mask = map(short_path, fixed.masks) if fixed.masks else (None, None)
    remedy, new = fixed.remedy, fixed.inpainted or fixed.draft
    facts = {
        "Mask, white where to paint (FLUX Fill, Stability)": mask,
        "Mask, clear where to paint (OpenAI)": alpha_mask,
        "Prompt": None if remedy.needs_photo else remedy.prompt,
        "Prompt, with the render first and the photo second": remedy.needs_photo and remedy.edit_prompt,
        "Draft": fixed.draft and short_path(fixed.draft.render or ""),
        "Inpainted": fixed.inpainted and short_path(fixed.inpainted.render or ""),
        "Its result": new and short_path(new.result_file or ""),
        "To render again, add to the prompt": None if new else remedy.prompt_hint,
    }
    lines = [remedy.advice, *(f"{label}: {value}" for label, value in facts.items() if value)]
    return "\n".join([*map(console.printable, lines), *(["", describe(new)] if new else [])])
