"""Made-up restaurants and talk about them. Run this file to train the dialogue fixtures again."""

import json
from pathlib import Path
from random import Random

from gecor_infer.agent.belief import Belief
from gecor_infer.agent.database import Database
from keras_models.papers.restaurants import Domain, LabelledTurn

FIXTURES = Path(__file__).with_name("fixtures")
DATABASE = FIXTURES / "restaurants.json"
RECORDS = json.loads(DATABASE.read_text("utf-8"))
FOODS = ("italian", "thai", "modern european", "welsh", "cuban")
PRICES = ("cheap", "expensive")
DOMAIN = Domain(
    Database(RECORDS), dict.fromkeys(FOODS, "food") | dict.fromkeys(PRICES, "pricerange")
)


def model_path(architecture):
    return FIXTURES / "v1" / f"{architecture}.gguf"


def dialogues(count, seed):
    rng = Random(seed)
    return {f"{seed}/{number}": list(_dialogue(rng)) for number in range(count)}


def _dialogue(rng):
    def turn(said, rewrite, constraints, requests, reply):
        belief = Belief(constraints, requests)
        return LabelledTurn(said.split(), belief, (rewrite or said).split(), reply.split())

    food, price = rng.choice(FOODS), rng.choice(PRICES)
    opening = f"i would like {rng.choice(('a', 'an'))} {food} restaurant ."
    if not DOMAIN.database.search([food]):
        yield turn(opening, "", (food,), (), f"there are no {food} restaurants .")
        return
    yield turn(opening, "", (food,), (), "what price range do you have in mind ?")
    wanted = food, price
    answer = f"i want {price} ones .", f"i want {price} {food} restaurants ."
    if not DOMAIN.database.search(wanted):
        yield turn(*answer, wanted, (), f"there are no {price} {food} restaurants .")
        return
    offer = "name_slot is in the area_slot . would you like their phone number ?"
    yield turn(*answer, wanted, (), offer)
    if rng.random() < 0.5:
        agreed = "yes , please .", "yes , i would like the phone number please ."
        yield turn(*agreed, wanted, ("phone",), "their phone number is phone_slot .")
    field = rng.choice(("address", "phone", "postcode"))
    asked = f"what is their {field} ?", f"what is the {field} of name_slot ?"
    yield turn(*asked, wanted, (field,), f"their {field} is {field}_slot .")
    yield turn("thank you .", "", wanted, (), "goodbye .")


def train(architecture, out, epochs, count=160):
    from keras_models.papers.dialogue.training import DialogueJob, train_dialogue
    from keras_models.spec import Sizes

    data = dialogues(count, seed=0), dialogues(8, seed=1), DOMAIN
    return train_dialogue(DialogueJob(architecture, *data, out, epochs, size=Sizes(16, 12, 20)))


if __name__ == "__main__":
    for name in ("tscp", "multitask"):
        print(name, train(name, model_path(name), epochs=30))
