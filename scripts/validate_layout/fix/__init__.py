"""From a fault to its remedy: masks, prompts and a draft. Arrays in, arrays out."""
