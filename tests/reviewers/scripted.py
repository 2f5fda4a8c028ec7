"""What the scripted reviewers answer."""

import json

from tests.review import studio


def kept_room(request):
    return json.dumps(studio.answer_to(request.text))
