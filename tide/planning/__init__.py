"""Questions over many rounds or seeds. Internal: the commands are their interface."""
