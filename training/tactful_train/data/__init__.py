"""The data sets: importing, labelling and splitting them."""
