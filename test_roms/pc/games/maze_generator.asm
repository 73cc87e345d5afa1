; A floor of Diamond Maze. Prim's algorithm joins a grid of rooms into a tree: it draws a room from the frontier, and
; opens it to a neighbour that has joined already.
;
; The order of joining divides the rooms into five zones, so the way to a room leads only through its own zone and
; earlier ones. The doors into a zone take the key that lies in the zone before. That is why every floor can be won.

ZONES = 5

; A room is known by the place of its top left corner, where `standing` has one of these or its zone.
NO_ROOM = 0
UNTOUCHED = 0xFF
FRONTIER = 0xFE

#bank variables
seed:   #res 2
room_count: #res 2
joined: #res 2
zone:   #res 1                  ; From 1.
frontier_size: #res 2
frontier: #res 2 * MOST_ROOMS
standing: #res MAP_SIZE

#bank program
; By floor: rooms across and down.
floor_sizes:
        #d8 5, 3, 5, 4, 6, 5

; Returns a number below AX.
random: push dx
        mov dx,[seed]
        imul dx,dx,25173
        add dx,13849
        mov [seed],dx
        mul dx
        mov ax,dx
        pop dx
        ret

generate:
        push cs
        pop es
        mov al,0
        mov di,monsters
        mov cx,MONSTERS_SIZE
        rep stosb
        mov di,map
        mov cx,MAP_SIZE
        rep stosb
        mov di,standing
        mov cx,MAP_SIZE
        rep stosb
        mov word [diamonds],0
        mov word [joined],0
        mov ax,[game]
        imul ax,ax,FLOORS
        add ax,[floor]
        imul ax,ax,7919
        mov [seed],ax
        call build_rooms
.join:  mov ax,[frontier_size]
        call random
        imul bx,ax,2
        mov di,[bx+frontier]
        dec word [frontier_size]
        mov si,[frontier_size]
        add si,si
        mov ax,[si+frontier]
        mov [bx+frontier],ax
        call join_room
        inc word [joined]
        cmp word [frontier_size],0
        jne .join
        ret

; Builds the rooms with no way between them, and puts one of them on the frontier.
build_rooms:
        mov bx,[floor]
        add bx,bx
        mov dx,[bx+floor_sizes]
        mov al,dl
        mul dh
        mov [room_count],ax
        call random
        mov bp,ax
        mov di,MAP_CORNER
.row:   push di
        mov ch,0
        mov cl,dl
.room:  mov byte [di+standing],UNTOUCHED
        call build_room
        dec bp
        cmp bp,-1
        jne .next
        call add_to_frontier
.next:  add di,SPAN
        loop .room
        pop di
        add di,SPAN * MAP_WIDTH
        dec dh
        jnz .row
        ret

; At DI. Its pillars stand clear of the walls, the middle and each other, so they cut nothing off.
build_room:
        pusha
        mov word [pitch],MAP_WIDTH
        add di,map
        mov al,WALL
        mov cx,SPAN + 1
        mov dx,cx
        call fill
        add di,MAP_WIDTH + 1
        mov al,FLOOR
        mov cx,SPAN - 1
        mov dx,cx
        call fill
        mov si,.pillars
        mov cx,4
.pillar:
        lodsw
        mov bx,ax
        mov ax,3
        call random
        cmp ax,0
        jne .next
        add bx,di
        mov byte [bx],WALL
.next:  loop .pillar
        popa
        ret
.pillars:
        dw MAP_WIDTH + 1
        dw MAP_WIDTH + 3
        dw 3 * MAP_WIDTH + 1
        dw 3 * MAP_WIDTH + 3

add_to_frontier:
        push bx
        mov byte [di+standing],FRONTIER
        mov bx,[frontier_size]
        add bx,bx
        mov [bx+frontier],di
        inc word [frontier_size]
        pop bx
        ret

; The room at DI.
join_room:
        mov ax,[joined]
        call zone_of
        mov [zone],al
        mov [di+standing],al
        mov bx,6
.neighbour:
        push di
        mov ax,[bx+map_steps]
        imul ax,ax,SPAN
        add di,ax
        cmp byte [di+standing],UNTOUCHED
        jne .known
        call add_to_frontier
.known: pop di
        sub bx,2
        jns .neighbour
        cmp word [joined],0
        jne .later
        add di,3 * MAP_WIDTH + 3
        mov [hero],di
        ret
.later: call open_room
        jmp furnish_room

; Returns in AL the zone of the room that joins after AX others.
zone_of:
        imul ax,ax,ZONES
        mov cx,[room_count]
        div cl
        inc al
        ret

open_room:
        mov ax,4
        call random
        imul bx,ax,2
        mov ax,[bx+map_steps]
        imul si,ax,SPAN
        add si,di
        mov dl,[si+standing]
        cmp dl,NO_ROOM
        je open_room
        cmp dl,FRONTIER
        jae open_room
        ; The wall between two rooms is the top or left one of the room that is further on.
        cmp si,di
        ja .wall
        mov si,di
.wall:  mov ax,SPAN - 1
        call random
        inc ax
        cmp bx,4
        jb .along
        imul ax,ax,MAP_WIDTH
.along: add si,ax
        mov al,DOORWAY
        cmp dl,[zone]
        je .open
        mov al,[zone]
        add al,DOOR - 2
.open:  mov [si+map],al
        ret

; The middle of a zone's last room has the next key, or the stairs. Every second room has a diamond in a corner, and
; the others a potion. Half of the first floor's have a monster, two in three of the second's, and so on.
furnish_room:
        mov ax,[joined]
        inc ax
        call zone_of
        cmp al,[zone]
        je .corner
        add al,KEY - 2
        cmp al,KEY + 4
        jb .middle
        mov al,STAIRS
.middle:
        mov [di+map + 3 * MAP_WIDTH + 3],al
.corner:
        mov ax,4
        call random
        imul bx,ax,2
        mov bx,[bx+.corners]
        add bx,di
        mov ax,[joined]
        shr ax,1
        jc .diamond
        and al,3
        add al,POTION
        jmp .put
.diamond:
        inc word [diamonds]
        mov al,DIAMOND
.put:   mov [bx+map],al
        mov ax,[floor]
        add ax,2
        call random
        cmp ax,0
        je .done
        mov bx,[joined]
        imul bx,bx,MONSTER_SIZE
        add di,2 * MAP_WIDTH + 3
        mov [bx+monsters + PLACE],di
        mov ax,GHOST            ; The first floor has none.
        cmp word [floor],0
        je .kind
        inc ax
.kind:  call random
        mov [bx+monsters + KIND],ax
.done:  ret
.corners:
        dw MAP_WIDTH + 1
        dw MAP_WIDTH + 5
        dw 5 * MAP_WIDTH + 1
        dw 5 * MAP_WIDTH + 5
