; Maze, in text mode: each key opens one door, and the way out is behind the last. The cursor keys move, Esc ends.
        cpu 386
        org 100h
%include "game.inc"

COLUMNS equ 21
ROWS    equ 11
CORNER  equ (6 * 40 + (40 - COLUMNS) / 2) * 2

        mov ax, 1
        int 10h
        mov ah, 1
        mov cx, 2000h
        int 10h
        push 0B800h
        pop es
        mov bp, COLUMNS + 1
        say_at 3, 12, status
turn:   call draw
        mov cx, COLUMNS
        call read_step
        mov dx, farewell
        jc finish
        mov si, cx
        mov al, [maze + bp + si]
        cmp al, '#'
        je turn
        cmp al, ' '
        je .walk
        mov dx, won
        cmp al, '>'
        je finish
        cmp al, 'k'
        je .key
        cmp byte [keys], '0'
        je turn
        sub byte [keys], 2
.key:   inc byte [keys]
        mov byte [maze + bp + si], ' '
        say_at 3, 12, status
        mov ax, 1193182 / 660
        mov cx, 2
        call beep
.walk:  add bp, si
        jmp turn

draw:   xor bx, bx
        mov di, CORNER
.row:   mov cx, COLUMNS
.cell:  mov al, [maze + bx]
        cmp bx, bp
        jne .look
        mov al, '@'
.look:  mov si, legend - 3
.next:  add si, 3
        cmp al, [si]
        jne .next
        mov ax, [si + 1]
        stosw
        inc bx
        loop .cell
        add di, (40 - COLUMNS) * 2
        cmp bx, COLUMNS * ROWS
        jb .row
        ret

; What the map has, and the character and attribute that show it.
legend: db ' ', ' ', 07h, '#', 0B1h, 19h, 'k', 0Ch, 0Eh, 'D', 0F0h, 6Eh, '>', 1Ah, 8Ah, '@', 02h, 0Fh
status: db "Maze - keys: "
keys:   db "0$"
won:    db "You found the way out.", 13, 10
farewell: db "$"

maze:   db "#####################"
        db "#   #     #   #     #"
        db "# # # ### ### # ### #"
        db "# #k#   #   #   #k# #"
        db "# ##### ### # ### # #"
        db "#     D   # D   #   #"
        db "##### ### ##### #####"
        db "#     #   #   #   D #"
        db "# ##### ### # ##### #"
        db "#     #     # k#   >#"
        db "#####################"
