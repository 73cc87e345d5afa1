; What Diamond Maze shows: the view around the hero, the panel, and the minimap of all that he has been near.

SIGHT = 4
PANEL_X = PANEL * 8 - 4
MINIMAP = 112 * SCREEN_WIDTH + PANEL_X

; By what is in a cell.
minimap_colours:
        #d8 BLACK, DUSK, GREY, DUSK, CYAN, WHITE
key_colours:
        #d8 RED, GREEN, BLUE, YELLOW, RED, GREEN, BLUE, YELLOW, PURPLE, PURPLE, PURPLE, PURPLE

; By kind: the art and its tint.
monster_looks:
        dw bat_art
        dw PURPLE
        dw slime_art
        dw GREEN
        dw ghost_art
        dw WHITE

; Brings the minimap up to date around the hero. It has two dots by two for a cell.
explore:
        pusha
        call to_screen
        mov bx,[hero]
        sub bx,SIGHT * MAP_WIDTH + SIGHT
        mov dh,2 * SIGHT + 1
.row:   mov dl,2 * SIGHT + 1
.cell:  mov al,[bx+map]
        cmp al,VOID
        je .next
        cbw
        mov si,ax
        mov al,[si+minimap_colours]
        cmp bx,[hero]
        jne .dot
        mov al,WHITE
.dot:   call plot_cell
.next:  inc bx
        dec dl
        jnz .cell
        add bx,MAP_WIDTH - 2 * SIGHT - 1
        dec dh
        jnz .row
        popa
        ret

; Marks cell BX on the minimap in colour AL.
plot_cell:
        pusha
        sub bx,MAP_CORNER
        mov di,bx
        shr di,6
        imul di,di,2 * SCREEN_WIDTH
        and bx,MAP_WIDTH - 1
        add di,bx
        add di,bx
        add di,MINIMAP
        mov ah,al
        stosw
        add di,SCREEN_WIDTH - 2
        stosw
        popa
        ret

show_panel:
        pusha
        call to_screen
        mov bl,WHITE
        mov ax,[floor]
        inc ax
        mov cx,1
        mov dx,PANEL + 7
        call say_number
        mov ax,[score]
        mov cx,5
        mov dx,1 << 8 | PANEL + 3
        call say_number
        mov bl,CYAN
        mov ax,[diamonds]
        mov cx,2
        mov dx,8 << 8 | PANEL + 2
        call say_number
        mov si,diamond_art
        mov di,60 * SCREEN_WIDTH + PANEL_X
        call draw_sprite

        mov si,heart_art
        mov di,20 * SCREEN_WIDTH + PANEL_X - 2
        mov cx,0
.heart: mov dl,SLATE
        cmp cx,[hearts]
        jae .lost
        mov dl,RED
.lost:  call draw_sprite
        add di,12
        inc cx
        cmp cx,MOST_HEARTS
        jb .heart

        mov si,key_art
        mov di,40 * SCREEN_WIDTH + PANEL_X
        mov al,[keys]
        mov bx,0
.key:   mov dl,SLATE
        shr al,1
        jnc .lacking
        mov dl,[bx+key_colours]
.lacking:
        call draw_sprite
        add di,18
        inc bx
        cmp bx,4
        jb .key

        mov di,86 * SCREEN_WIDTH + PANEL_X
        mov cx,[shielded]
        mov bl,PURPLE
        call .gauge
        mov di,94 * SCREEN_WIDTH + PANEL_X
        mov cx,[frozen]
        mov bl,CYAN
        call .gauge
        popa
        ret
; CX steps of a potion, at DI in colour BL.
.gauge: mov dx,4
        mov al,bl
        call fill
        add di,cx
        neg cx
        add cx,POTION_LASTS
        mov al,BLACK
        jmp fill

; Shows the hero arriving by steps of BP on the canvas, and the monsters by theirs. A waiting key cuts that short.
slide:  mov cx,TILE
.frame: sub cx,2
        call peek_key
        jz .draw
        mov cx,0
.draw:  call draw_view
        cmp cx,0
        jne .frame
        ret

HERO_COLUMN = VIEW_COLUMNS / 2 + 1
HERO_ROW = VIEW_ROWS / 2 + 1
HERO_ON_CANVAS = (HERO_ROW * CANVAS_WIDTH + HERO_COLUMN) * TILE

; With what moves CX dots short of its place.
draw_view:
        pusha
        call to_canvas
        mov si,[hero]
        add si,map - HERO_ROW * MAP_WIDTH - HERO_COLUMN
        mov di,0
        mov dh,VIEW_ROWS + 2
.row:   mov dl,VIEW_COLUMNS + 2
.cell:  lodsb
        call draw_tile
        add di,TILE
        dec dl
        jnz .cell
        add si,MAP_WIDTH - VIEW_COLUMNS - 2
        add di,(TILE - 1) * CANVAS_WIDTH
        dec dh
        jnz .row
        mov si,monsters
.monster:
        call draw_monster
        add si,MONSTER_SIZE
        cmp si,monsters + MONSTERS_SIZE
        jb .monster
        mov ax,bp
        mul cx
        mov di,HERO_ON_CANVAS
        sub di,ax
        cmp byte [hurt],0
        je .whole
        cmp cx,0
        je .whole
        pusha
        mov al,RED
        mov cx,TILE
        mov dx,cx
        call fill
        popa
.whole: mov dl,RED
        cmp word [shielded],0
        je .hero
        mov dl,PURPLE
.hero:  mov si,hero_art
        call draw_sprite
        mov si,VIEW_ON_CANVAS
        sub si,ax
        call show_view
        popa
        ret

; Monster SI, CX dots short of its place.
draw_monster:
        pusha
        mov ax,[si+MOTION]
        mul cx
        mov di,HERO_ON_CANVAS
        sub di,ax
        call offset_of
        call lengths
        cmp cl,HERO_COLUMN
        jae .done
        cmp ch,HERO_ROW
        jae .done
        mov dl,ah
        cbw
        imul ax,ax,TILE
        add di,ax
        mov al,dl
        cbw
        imul ax,ax,TILE * CANVAS_WIDTH
        add di,ax
        mov bx,[si+KIND]
        shl bx,2
        mov si,[bx+monster_looks]
        mov dl,[bx+monster_looks + 2]
        cmp word [frozen],0
        je .draw
        mov dl,CYAN
.draw:  call draw_sprite
.done:  popa
        ret
