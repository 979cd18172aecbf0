"""The process pool and small pieces of wording. It imports nothing else of ours."""
