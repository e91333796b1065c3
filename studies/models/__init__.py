from studies.models.participants import Answer, Participant
from studies.models.studies import Event, Study

__all__ = ["Answer", "Event", "Participant", "Study"]
