S My sister work in a bank .
A 2 3|||R:VERB:SVA|||works|||REQUIRED|||-NONE-|||0
A 2 3|||R:VERB:TENSE|||worked|||REQUIRED|||-NONE-|||1

S We discussed about the plan , but he do n't like it .
A 2 3|||U:PREP||||||REQUIRED|||-NONE-|||0
A 8 9|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S She is best student in our class .
A 2 2|||M:DET|||the|||REQUIRED|||-NONE-|||0

S The shop opens at nine .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They bought two book and a pen .
A 3 4|||R:NOUN:NUM|||books|||REQUIRED|||-NONE-|||0
