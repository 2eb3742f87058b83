"""Talking to a language model over either of the OpenAI APIs."""
