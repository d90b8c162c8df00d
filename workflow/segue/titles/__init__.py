"""Understanding a playlist's title as titles that the corpus knows, before any method is asked. See docs/titles.md.

known          the corpus's distinct titles, and those that share a title's words
encoder        a pretrained sentence encoder
meanings       the known titles' vectors, and those nearest to a title's
sounds         the known title that a loanword in another script sounds like
understanding  the choice among these, and the title that a method is asked with
"""
