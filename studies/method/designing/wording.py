"""The texts that a design starts with. None states a number that an edit could make untrue."""

from studies.method.design import LIKERT, NOVELTY, UTILITY

NO_CONTACTS = "Replace this with the researchers' names, an email address and the ethics approval."

TITLES = {
    UTILITY: "Read short texts and judge them",
    LIKERT: "Rate research hypotheses",
    NOVELTY: "Compare pairs of research hypotheses",
}
DESCRIPTIONS = {
    UTILITY: "We are studying how people judge texts. You will read some and answer a question "
    "about each.",
    LIKERT: "We are studying what makes a research hypothesis a good one. You will read some "
    "background, then rate hypotheses one at a time.",
    NOVELTY: "We are studying how research hypotheses differ. You will read them in pairs and say "
    "whether the second adds to the first.",
}
CONSENT = {
    "incentives": "You are paid through the site that invited you. Taking part is voluntary, and "
    "you can stop or withdraw at any time.",
    "risks_and_benefits": "We know of no risk beyond those of everyday reading on a screen. There "
    "is no benefit to you apart from any payment.",
    "confidentiality": "We store your answers, their times, and any id that your link carries, "
    "which we need in order to pay you. We do not store your IP address. Answers may be published "
    "without that id, so please write nothing that identifies you.",
    "contacts": NO_CONTACTS,
}

ALONE = (
    "Work on your own, without a search engine or a chatbot. An answer is final once you send it."
)
INSTRUCTIONS = {
    UTILITY: f"Each page gives you something to read. Read all of it, then choose the answer that "
    f"you think is right.\n\n{ALONE}",
    LIKERT: f"Read the background first. Each page then shows one hypothesis. Rate it on every "
    f"scale, taking each scale by itself.\n\n{ALONE}",
    NOVELTY: f"Each page shows two hypotheses. Decide whether the second tells you something that "
    f"matters and that the first does not. The same idea in other words adds nothing.\n\n{ALONE}",
}
COMPREHENSION = {
    UTILITY: (
        "What will you do on each page?",
        ("Correct the spelling", "Read, then choose an answer", "Write a text of my own"),
    ),
    LIKERT: (
        "What will you do with each hypothesis?",
        ("Rewrite it", "Rate it on every scale", "Look it up online"),
    ),
    NOVELTY: (
        "The second hypothesis says what the first does, in other words. Does it add anything?",
        ("Yes", "No", "Only if it is longer"),
    ),
}
RIGHT_OPTION = 1

DIMENSIONS = {
    "Clarity": (
        "I cannot tell what it claims",
        "I get the gist, but its main terms are loose",
        "I understand it, but would need more to test it",
        "Precise, with only small gaps",
        "So exact that I could test it as it stands",
    ),
    "Novelty": (
        "It repeats what is already known",
        "A small variation on a known idea",
        "It takes a known idea somewhere new",
        "Mostly unlike what is known",
        "An idea that I have not met in any form",
    ),
    "Plausibility": (
        "It goes against reason or the evidence",
        "Possible, but I doubt it",
        "It could go either way",
        "Probably true, with good reasons behind it",
        "I would be surprised if it were false",
    ),
}
