"""What the scripted reviewers answer."""

import json

from tests.review import studio


def changed_room(request):
    return json.dumps(studio.answer_to(request.text, **studio.window_only_in("A")))
