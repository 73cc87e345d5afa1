; Drawing in mode 13h. The view is composed on a canvas that is a tile larger on each side, and then copied, so that
; nothing flickers. ES and `pitch` say which of the two is being drawn on.

TILE = 16
SCREEN_WIDTH = 320
VIEW_COLUMNS = 15
VIEW_ROWS = 11
CANVAS_WIDTH = (VIEW_COLUMNS + 2) * TILE
VIEW_ON_CANVAS = TILE * CANVAS_WIDTH + TILE
MESSAGE_ROW = 23
PANEL = 31
MOST_LOOKS = 24

BLACK = 0
DUSK = 2
SLATE = 3
GREY = 4
SILVER = 5
WHITE = 6
BROWN = 8
YELLOW = 9
RED = 10
GREEN = 11
BLUE = 12
CYAN = 13
; In art, it stands for the tint.
PURPLE = 15

; A text is lines, and then END.
END = 0xFF
#ruledef {
    line {row: u8},{column: u8},{colour: u8},{words} => row @ column @ colour @ words @ 0x00
    look {ground: u16},{thing: u16},{tint: u8} => $le(ground) @ $le(thing) @ tint
}

#bank variables
pitch:  #res 2
tiles:  #res MOST_LOOKS * TILE * TILE
glyph:  #res 8

#bank program
palette:
        #d 0x030306, 0x09090F, 0x0C0C14, 0x12141B, 0x1E2029, 0x2C2E35, 0x3F3F3F, 0x1B0F09
        #d 0x2D1C0E, 0x3E3412, 0x381212, 0x143218, 0x12223C, 0x203A3C, 0x3E2E24, 0x2C1838

; Sets the mode, and makes a tile of each of the game's `looks`.
open_screen:
        mov ax,0x13
        int 0x10
        push cs
        pop es
        mov ax,0x1012
        mov bx,0
        mov cx,16
        mov dx,palette
        int 0x10
        mov word [pitch],TILE
        mov bx,looks
        mov di,tiles
.look:  mov dl,[bx+4]
        mov si,[bx]
        call draw_sprite
        mov si,[bx+2]
        call draw_sprite
        add di,TILE * TILE
        add bx,5
        cmp bx,looks.end
        jb .look
        ret

to_screen:
        push ax
        mov ax,0xA000
        mov es,ax
        mov word [pitch],SCREEN_WIDTH
        pop ax
        ret

to_canvas:
        push ax
        mov ax,cs
        add ax,0x1000
        mov es,ax
        mov word [pitch],CANVAS_WIDTH
        pop ax
        ret

clear_screen:
        pusha
        call to_screen
        mov di,0
        mov cx,SCREEN_WIDTH * 200
        mov al,BLACK
        rep stosb
        popa
        ret

; Fills CX by DX dots at DI with colour AL.
fill:   pusha
.row:   push cx
        rep stosb
        pop cx
        sub di,cx
        add di,[pitch]
        dec dx
        jnz .row
        popa
        ret

; Draws the art at SI at DI, in tint DL.
draw_sprite:
        pusha
        mov dh,TILE
.row:   mov cx,TILE
.dot:   mov al,[si]
        test cl,1
        jnz .second
        shr al,4
        dec si
.second:
        inc si
        and al,15
        jz .clear
        cmp al,PURPLE
        jne .plain
        mov al,dl
.plain: stosb
        dec di
.clear: inc di
        loop .dot
        sub di,TILE
        add di,[pitch]
        dec dh
        jnz .row
        popa
        ret

; Draws look AL at DI.
draw_tile:
        pusha
        mov ah,al
        mov al,0
        add ax,tiles
        mov si,ax
        mov bx,[pitch]
        sub bx,TILE
        mov dx,TILE
.row:   mov cx,TILE / 2
        rep movsw
        add di,bx
        dec dx
        jnz .row
        popa
        ret

; Draws the looks that are listed at SI, up to END, side by side from DI.
draw_tiles:
        pusha
.next:  lodsb
        cmp al,END
        je .done
        call draw_tile
        add di,TILE
        jmp .next
.done:  popa
        ret

; Clears the screen, and puts a row of look AL along its top.
begin_page:
        pusha
        call clear_screen
        mov di,0
.next:  call draw_tile
        add di,TILE
        cmp di,SCREEN_WIDTH
        jb .next
        popa
        ret

; At the next retrace, shows the part of the canvas that begins at SI.
show_view:
        pusha
        call next_frame
        call to_canvas
        push es
        call to_screen
        pop ds
        mov di,0
        mov dx,VIEW_ROWS * TILE
.row:   mov cx,VIEW_COLUMNS * TILE / 2
        rep movsw
        add si,2 * TILE
        add di,SCREEN_WIDTH - VIEW_COLUMNS * TILE
        dec dx
        jnz .row
        push cs
        pop ds
        popa
        ret

; Prints the text at SI.
say:    pusha
.line:  lodsb
        cmp al,END
        je .done
        mov dh,al
        lodsw
        mov dl,al
        mov bl,ah
        call locate
.letter:
        lodsb
        cmp al,0
        je .line
        call put_letter
        jmp .letter
.done:  popa
ret

; Prints the text at SI in place of the last message.
announce:
        pusha
        call to_screen
        mov di,MESSAGE_ROW * 8 * SCREEN_WIDTH
        mov cx,SCREEN_WIDTH
        mov dx,8
        mov al,BLACK
        call fill
        popa
        jmp say

; To row DH and column DL.
locate: pusha
        mov ah,2
        mov bh,0
        int 0x10
        popa
        ret

; Prints AL in colour BL.
put_letter:
        pusha
        mov ah,0x0E
        mov bh,0
        int 0x10
        popa
        ret

; Prints AX in colour BL at row DH and column DL, at the right of CX places.
say_number:
        pusha
        call locate
        mov si,10
        mov di,cx
.digit: mov dx,0
        div si
        add dl,"0"
.place: push dx
        dec di
        jz .print
        cmp ax,0
        jne .digit
        mov dl," "
        jmp .place
.print: pop ax
        call put_letter
        loop .print
        popa
        ret

; Draws the words at SI at DI, in the BIOS's font at three times its size, with a shadow. They are white above and
; colour BL below.
banner: pusha
.letter:
        lodsb
        cmp al,0
        je .done
        call fetch_glyph
        push si
        mov si,0
.row:   mov ah,[si+glyph]
        mov bh,8
.dot:   shl ah,1
        jnc .next
        mov cx,3
        mov dx,3
        mov al,SLATE
        add di,2 * SCREEN_WIDTH + 2
        call fill
        sub di,2 * SCREEN_WIDTH + 2
        mov al,bl
        cmp si,2
        jae .paint
        mov al,WHITE
.paint: call fill
.next:  add di,3
        dec bh
        jnz .dot
        add di,3 * SCREEN_WIDTH - 24
        inc si
        cmp si,8
        jb .row
        sub di,24 * SCREEN_WIDTH - 24
        pop si
        jmp .letter
.done:  popa
        ret

; Copies character AL of the font that interrupt 43h points at to `glyph`.
fetch_glyph:
        pusha
        push es
        cbw
        imul si,ax,8
        mov ax,0x3543
        int 0x21
        add si,bx
        push es
        pop ds
        push cs
        pop es
        mov di,glyph
        mov cx,8
        rep movsb
        push cs
        pop ds
        pop es
        popa
        ret
