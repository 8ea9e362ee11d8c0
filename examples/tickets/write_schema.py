"""Writes ticket.schema.json. Run it after changing ticket.py, then run `jevc compile`."""

import json
from pathlib import Path

from ticket import Ticket

text = json.dumps(Ticket.model_json_schema(), indent=2) + "\n"
Path(__file__).with_name("ticket.schema.json").write_bytes(text.encode())
