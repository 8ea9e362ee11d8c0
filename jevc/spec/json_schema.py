from jevc.spec.syntax import json_schema as json_schema
