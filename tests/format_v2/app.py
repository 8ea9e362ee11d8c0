PROMPT = """Send each ticket to billing or to technical support.

Answer in JSON.

Write a short reply to the customer."""
