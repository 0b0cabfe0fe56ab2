"""What a design can tell, learnt by simulating participants and fitting them again."""
