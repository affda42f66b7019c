"""Final grades in the forms that platforms and registrars take."""
