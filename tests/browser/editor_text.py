"""The sentences of the editor's tests."""

MT = "The cat sit on mat."
PAIRS = [(f"El gato {n} se sienta en la alfombra.", MT) for n in range(12)]
