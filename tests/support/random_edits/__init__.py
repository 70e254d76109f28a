"""Random sequences of edits in the editor: `walk` checks what must hold, and `kinds` lists the edits."""
