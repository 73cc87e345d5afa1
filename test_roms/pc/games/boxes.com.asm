; Boxes: push every box onto a mark. Any move can be undone, and the fewest moves for each room are kept in BOXES.SAV.

#include "game.asm"

ROOMS = 16
RECORD_SIZE = 2 * ROOMS
MOST_MOVES = 9999

; The bits of a cell, which also number its look.
MARK = 1
BOX = 2
WALL = 4
OUTSIDE = 5
HERO = 6
; In `history`, beside the direction.
PUSHED = 4

#bank variables
record: #res RECORD_SIZE        ; For each room; 0 until it is solved.
room:   #res 2
par:    #res 2
moves:  #res 2
hero:   #res 2                  ; A cell's number.
carried: #res 2                 ; The cell to which a box is sliding, or 0.
cells:  #res VIEW_COLUMNS * VIEW_ROWS
history: #res MOST_MOVES

#bank program
looks:  look floor_art,nothing_art,0
        look floor_art,mark_art,YELLOW
        look floor_art,crate_art,YELLOW
        look floor_art,crate_art,GREEN
        look wall_art,nothing_art,0
        look nothing_art,nothing_art,0
        look floor_art,hero_art,RED
.end:

; By direction, as words.
cell_steps:
        dw -VIEW_COLUMNS
        dw VIEW_COLUMNS
        dw -1
        dw 1
dot_steps:
        dw -CANVAS_WIDTH
        dw CANVAS_WIDTH
        dw -1
        dw 1

main:   call find_unsolved
title:  mov al,WALL
        call begin_page
        mov si,name
        mov di,26 * SCREEN_WIDTH + 100
        mov bl,YELLOW
        call banner
        mov si,title_scene
        mov di,56 * SCREEN_WIDTH + 104
        call draw_tiles
        mov si,instructions
        call say
        call stop_repeat
.show:  call show_rooms
.key:   call wait_key
        cmp al,KEY_Q
        je quit
        call is_go
        je enter_room
        call direction_of
        jnz .key
        mov al,[bx+.steps]
        add al,[room]
        and al,ROOMS - 1
        mov [room],al
        mov si,thud
        call play
        jmp .show
.steps: #d8 -ROOMS / 2, ROOMS / 2, -1, 1

; Two rows of numbers: green if solved, and yellow if solved in the fewest moves that there are.
show_rooms:
        mov si,0
.room:  mov ax,si
        mov cl,ROOMS / 2
        div cl
        mov dh,al
        add dh,dh
        add dh,18
        mov dl,ah
        shl dl,2
        add dl,4
        call locate
        imul di,si,2
        mov bx,[di+rooms]
        mov ax,[bx]
        mov bl,YELLOW
        cmp ax,[di+record]
        je .coloured
        mov bl,GREEN
        cmp word [di+record],0
        jne .coloured
        mov bl,GREY
.coloured:
        mov ax,"  "
        cmp si,[room]
        jne .framed
        mov ax,"]["
.framed:
        push ax
        call .bracket
        inc si
        mov ax,si
        inc dl
        mov cx,2
        call say_number
        pop ax
        mov al,ah
        call .bracket
        cmp si,ROOMS
        jb .room
        ret
.bracket:
        push bx
        mov bl,WHITE
        call put_letter
        pop bx
        ret

; Goes on from `room` to one that is not solved. Z is clear if there is none.
find_unsolved:
        mov cx,ROOMS
.next:  mov bx,[room]
        add bx,bx
        cmp word [bx+record],0
        je .done
        call next_room
        loop .next
        or cl,1
.done:  ret

next_room:
        inc word [room]
        and word [room],ROOMS - 1
        ret

enter_room:
        call lay_out
        call clear_screen
        mov si,panel
        call say
        mov ax,[room]
        inc ax
        mov bl,YELLOW
        mov cx,2
        mov dx,4 << 8 | PANEL + 6
        call say_number
        mov bl,SILVER
        mov cx,4
        mov ax,[par]
        mov dx,11 << 8 | PANEL + 4
        call say_number
        mov si,[room]
        add si,si
        mov ax,[si+record]
        mov dh,14
        call say_number
        call stop_repeat
        mov bp,0
turn:   mov ax,[moves]
        mov bl,WHITE
        mov cx,4
        mov dx,8 << 8 | PANEL + 4
        call say_number
        call slide
        mov bx,VIEW_COLUMNS * VIEW_ROWS - 1
.find:  cmp byte [bx+cells],BOX
        je .key
        dec bx
        jnz .find
        jmp solved
.key:   call wait_key
        cmp al,KEY_SPACE
        je undo
        cmp al,KEY_BACKSPACE
        je undo
        cmp al,KEY_CTRL
        je enter_room
        cmp al,KEY_R
        je enter_room
        cmp al,KEY_ENTER
        je title
        cmp al,KEY_ESCAPE
        je title
        call direction_of
        jnz .key
        cmp word [moves],MOST_MOVES
        je .key

        mov cl,bl
        add bx,bx
        mov bp,[bx+dot_steps]
        mov dx,[bx+cell_steps]
        mov di,[hero]
        add di,dx
        test byte [di+cells],WALL
        jnz .key
        test byte [di+cells],BOX
        jz .walk
        mov bx,di
        add bx,dx
        test byte [bx+cells],WALL | BOX
        jnz .key
        call move_box
        or cl,PUSHED
.walk:  mov [hero],di
        mov bx,[moves]
        mov [bx+history],cl
        inc word [moves]
        jmp turn

undo:   mov bx,[moves]
        dec bx
        js turn.key
        mov [moves],bx
        mov cl,[bx+history]
        mov bl,cl
        and bx,3
        add bx,bx
        mov bp,[bx+dot_steps]
        neg bp
        mov dx,[bx+cell_steps]
        mov bx,[hero]
        sub [hero],dx
        test cl,PUSHED
        jz turn
        mov di,bx
        add di,dx
        call move_box
        jmp turn

; From cell DI to cell BX.
move_box:
        xor byte [di+cells],BOX
        xor byte [bx+cells],BOX
        mov [carried],bx
        mov si,thud
        test byte [bx+cells],MARK
        jz play
        mov si,chime
        jmp play

solved: mov bx,[room]
        add bx,bx
        mov ax,[moves]
        mov dx,[bx+record]
        mov cx,dx
        dec cx                  ; No record counts as the worst.
        cmp ax,cx
        ja .kept
        mov [bx+record],ax
        call save_record
.kept:  mov si,fanfare
        call play
        mov si,well_done
        cmp ax,[par]
        jne .tell
        mov si,perfect
.tell:  call announce
        call wait_go
        call next_room
        cmp dx,0
        jne enter_room
        call find_unsolved
        jz enter_room

ending: mov al,BOX | MARK
        call begin_page
        mov si,last_words
        mov di,50 * SCREEN_WIDTH + 52
        mov bl,GREEN
        call banner
        mov si,last_scene
        mov di,88 * SCREEN_WIDTH + 104
        call draw_tiles
        mov si,farewell
        call say
        mov ax,0
        mov bx,RECORD_SIZE - 2
.add:   add ax,[bx+record]
        sub bx,2
        jns .add
        mov bl,YELLOW
        mov cx,5
        mov dx,17 << 8 | 24
        call say_number
        mov si,anthem
        call play
        call wait_go
        jmp title

; Fills `cells` with the room's plan, in the middle of the view.
lay_out:
        mov word [moves],0
        mov bx,VIEW_COLUMNS * VIEW_ROWS - 1
.clear: mov byte [bx+cells],OUTSIDE
        dec bx
        jns .clear
        mov bx,[room]
        add bx,bx
        mov si,[bx+rooms]
        lodsw
        mov [par],ax
        lodsw
        mov dx,ax               ; DL columns, DH rows.
        mov al,VIEW_ROWS
        sub al,dh
        shr al,1
        cbw
        imul di,ax,VIEW_COLUMNS
        mov al,VIEW_COLUMNS
        sub al,dl
        shr al,1
        add di,ax
.row:   push di
        mov ch,0
        mov cl,dl
.cell:  lodsb
        cmp al,"@"
        jne .known
        mov [hero],di
.known: mov bx,.legend - 2
.look:  add bx,2
        cmp al,[bx]
        jne .look
        mov al,[bx+1]
        mov [di+cells],al
        inc di
        loop .cell
        pop di
        add di,VIEW_COLUMNS
        dec dh
        jnz .row
        ret
.legend:
        #d8 " ", 0, "@", 0, ".", MARK, "$", BOX, "*", BOX | MARK, "#", WALL, "_", OUTSIDE

; Shows the hero, and a box that he has moved, arriving by steps of BP on the canvas. A waiting key cuts that short.
slide:  mov cx,TILE
.frame: sub cx,2
        call peek_key
        jz .draw
        mov cx,0
.draw:  call draw_room
        cmp cx,0
        jne .frame
        mov word [carried],0
        ret

; With what moves CX dots short of its place.
draw_room:
        pusha
        call to_canvas
        mov bx,0
.cell:  call place_of
        mov al,[bx+cells]
        cmp bx,[carried]
        jne .still
        and al,!BOX
.still: call draw_tile
        inc bx
        cmp bx,VIEW_COLUMNS * VIEW_ROWS
        jb .cell
        mov ax,bp
        mul cx
        mov bx,[hero]
        mov si,hero_art
        mov dl,RED
        call .moving
        mov bx,[carried]
        cmp bx,0
        je .show
        mov si,crate_art
        mov dl,YELLOW
        test byte [bx+cells],MARK
        jz .box
        mov dl,GREEN
.box:   call .moving
.show:  mov si,VIEW_ON_CANVAS
        call show_view
        popa
        ret
.moving:
        call place_of
        sub di,ax
        jmp draw_sprite

; Returns in DI where cell BX is on the canvas.
place_of:
        push ax
        push dx
        mov ax,bx
        mov dx,0
        mov di,VIEW_COLUMNS
        div di
        imul di,ax,TILE * CANVAS_WIDTH
        imul dx,dx,TILE
        add di,dx
        add di,VIEW_ON_CANVAS
        pop dx
        pop ax
        ret

record_name:
        #d "BOXES.SAV\0"
name:   #d "BOXES\0"
last_words:
        #d "ALL TIDY!\0"
title_scene:
        #d8 0, HERO, BOX, 0, MARK, 0, BOX | MARK, END
last_scene:
        #d8 BOX | MARK, BOX | MARK, 0, HERO, 0, BOX | MARK, BOX | MARK, END
instructions:
        line 10,6,WHITE,"Push every box onto a mark."
        line 12,6,SILVER,"Pad  Arrows  walk and push"
        line 13,6,SILVER,"B    Space   undo a move"
        line 14,6,SILVER,"Y    R       start over"
        line 15,6,SILVER,"A    Enter   come back here"
        line 22,3,CYAN,"Pick a room, and press B or Space."
        line 24,13,SLATE,"Q goes to DOS."
        #d8 END
panel:  line 1,PANEL,YELLOW,"BOXES"
        line 4,PANEL,GREY,"Room"
        line 7,PANEL,GREY,"Moves"
        line 10,PANEL,GREY,"Par"
        line 13,PANEL,GREY,"Best"
        line MESSAGE_ROW,1,GREY,"B undo    Y start over    A rooms"
        #d8 END
well_done:
        line MESSAGE_ROW,1,GREEN,"Solved! Press B to go on."
        #d8 END
perfect:
        line MESSAGE_ROW,1,YELLOW,"Solved at par! Press B to go on."
        #d8 END
farewell:
        line 15,6,WHITE,"All the boxes are in place."
        line 17,10,SILVER,"Moves in all:"
        line 21,5,CYAN,"Now try for par in every room."
        #d8 END

#include "rooms.asm"
