"""What agents do with their hands: reach, and fetch, carry and put down things."""
