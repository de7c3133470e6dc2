"""The Lab: experiments on responsiveness, and the race."""
