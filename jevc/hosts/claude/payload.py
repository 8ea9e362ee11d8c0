from jevc.hosts.state import FIELDS as FIELDS
from jevc.hosts.state import named_fields as named_fields
