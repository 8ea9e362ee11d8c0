from jevc.hosts.state import named_fields as named_fields
