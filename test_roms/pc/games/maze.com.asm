; Diamond Maze: gather every diamond on three floors. The monsters move only when the hero does. A game's number
; decides its mazes; the next number and the best score are kept in MAZE.SAV.

#include "game.asm"

FLOORS = 3
GAMES = 1000
RECORD_SIZE = 4
MOST_HEARTS = 6
; In steps.
POTION_LASTS = 40

; What is in a cell, which also numbers its look.
VOID = 0
FLOOR = 1
WALL = 2
DOORWAY = 3
DIAMOND = 4
STAIRS = 5
DOOR = 6                        ; Four colours each.
KEY = 10
POTION = 14                     ; Invincibility, freeze, health and wealth.
HERO = 18

; The map has a margin, so that the view never leaves it.
MAP_WIDTH = 64
MAP_SIZE = 48 * MAP_WIDTH
MAP_CORNER = 8 * MAP_WIDTH + 8
; A room's side, with one of its walls.
SPAN = 6
MOST_ROOMS = 30

; A monster's fields, and its kinds.
PLACE = 0                       ; 0 once it is gone.
KIND = 2
MOTION = 4                      ; Its last step, on the canvas.
MONSTER_SIZE = 6
MONSTERS_SIZE = MOST_ROOMS * MONSTER_SIZE
BAT = 0
SLIME = 1
GHOST = 2

#bank variables
record:
game:   #res 2
best:   #res 2
score:  #res 2
shielded: #res 2                ; Steps that are left.
frozen: #res 2
turns:  #res 1
hurt:   #res 1
monsters: #res MONSTERS_SIZE
; The tests find these here.
#addr 0xC000
hero:   #res 2                  ; A place on the map.
hearts: #res 2
diamonds: #res 2                ; Those that are left.
floor:  #res 2
keys:   #res 1                  ; A bit for each colour.
map:    #res MAP_SIZE

#bank program
looks:  look nothing_art,nothing_art,0
        look floor_art,nothing_art,0
        look wall_art,nothing_art,0
        look floor_art,nothing_art,0
        look floor_art,diamond_art,0
        look floor_art,stairs_art,WHITE
        look floor_art,door_art,RED
        look floor_art,door_art,GREEN
        look floor_art,door_art,BLUE
        look floor_art,door_art,YELLOW
        look floor_art,key_art,RED
        look floor_art,key_art,GREEN
        look floor_art,key_art,BLUE
        look floor_art,key_art,YELLOW
        look floor_art,potion_art,PURPLE
        look floor_art,potion_art,CYAN
        look floor_art,potion_art,RED
        look floor_art,potion_art,YELLOW
        look floor_art,hero_art,RED
.end:

; By direction, as words.
map_steps:
        dw -MAP_WIDTH
        dw MAP_WIDTH
        dw -1
        dw 1
dot_steps:
        dw -CANVAS_WIDTH
        dw CANVAS_WIDTH
        dw -1
        dw 1

main:   mov al,WALL
        call begin_page
        mov si,name
        mov di,24 * SCREEN_WIDTH + 16
        mov bl,CYAN
        call banner
        mov si,instructions
        call say
        mov al,POTION
        mov di,92 * SCREEN_WIDTH + 40
.potion:
        call draw_tile
        add di,TILE * SCREEN_WIDTH
        inc al
        cmp al,POTION + 4
        jb .potion
        mov ax,[best]
        mov bl,YELLOW
        mov cx,5
        mov dx,21 << 8 | 30
        call say_number
        call stop_repeat
        mov ax,0
.choose:
        call add_to_game
        mov ax,[game]
        inc ax
        mov bl,YELLOW
        mov cx,4
        mov dx,21 << 8 | 11
        call say_number
.key:   call wait_key
        cmp al,KEY_Q
        je quit
        call is_go
        je new_game
        call direction_of
        jnz .key
        mov al,[bx+.steps]
        cbw
        jmp .choose
.steps: #d8 10, -10, -1, 1

add_to_game:
        add ax,[game]
        add ax,GAMES
        mov dx,0
        mov cx,GAMES
        div cx
        mov [game],dx
        ret

new_game:
        mov word [floor],0
        mov word [score],0
        mov word [hearts],MOST_HEARTS
new_floor:
        call generate
        mov word [shielded],0
        mov word [frozen],0
        mov byte [keys],0
        call clear_screen
        mov si,panel
        call say
        mov si,arrival
        call announce
        call stop_repeat
        mov bp,0
turn:   call explore
        call show_panel
        call slide
        mov byte [hurt],0
        cmp word [hearts],0
        jle defeat
.key:   call wait_key
        mov bp,0
        cmp al,KEY_SPACE
        je pass_time
        call direction_of
        jz .step
        cmp al,KEY_Q
        jne .key
        call keep_score
        jmp main
.step:  add bx,bx
        mov bp,[bx+dot_steps]
        mov di,[hero]
        add di,[bx+map_steps]
        mov bh,0
        mov bl,[di+map]
        add bx,bx
        jmp [bx+.meetings]
; By what is in the cell at DI.
.meetings:
        dw .key
        dw walk
        dw .key
        dw walk
        dw take_diamond
        dw take_stairs
        dw open_door
        dw open_door
        dw open_door
        dw open_door
        dw take_key
        dw take_key
        dw take_key
        dw take_key
        dw drink_invincibility
        dw drink_freeze
        dw drink_health
        dw drink_wealth

open_door:
        mov cl,[di+map]
        sub cl,DOOR
        mov al,1
        shl al,cl
        test al,[keys]
        mov si,locked
        jz refuse
        mov byte [di+map],DOORWAY
        mov si,creak
        call play
        jmp walk

take_stairs:
        mov si,barred
        cmp word [diamonds],0
        jne refuse
        add word [score],200
        inc word [floor]
        cmp word [floor],FLOORS
        je victory
        mov si,fanfare
        call play
        jmp new_floor

refuse: call announce
        mov si,thud
        call play
        jmp turn.key

take_key:
        mov cl,[di+map]
        sub cl,KEY
        mov al,1
        shl al,cl
        or al,[keys]
        mov [keys],al
        mov si,found_key
        jmp take_and_tell

drink_invincibility:
        mov word [shielded],POTION_LASTS
        mov si,found_invincibility
        jmp take_and_tell

drink_freeze:
        mov word [frozen],POTION_LASTS
        mov si,found_freeze
        jmp take_and_tell

drink_health:
        mov word [hearts],MOST_HEARTS
        mov si,found_health
        jmp take_and_tell

drink_wealth:
        add word [score],250
        mov si,found_wealth
take_and_tell:
        call announce
        mov si,sparkle
        jmp take

take_diamond:
        add word [score],50
        mov si,all_found
        dec word [diamonds]
        jz take_and_tell
        mov si,chime
take:   call play
        mov byte [di+map],FLOOR
walk:   mov [hero],di
        call monster_at
        jnz pass_time
        call clash
pass_time:
        call move_monsters
        inc byte [turns]
        sub word [shielded],1
        adc word [shielded],0
        sub word [frozen],1
        adc word [frozen],0
        jmp turn

defeat: call keep_score
        mov si,dirge
        call play
        mov si,fallen
        call announce
        call wait_go
        jmp main

victory:
        mov ax,[hearts]
        imul ax,ax,100
        add [score],ax
        call keep_score
        mov al,DIAMOND
        call begin_page
        mov si,last_words
        mov di,50 * SCREEN_WIDTH + 52
        mov bl,YELLOW
        call banner
        mov si,last_scene
        mov di,88 * SCREEN_WIDTH + 104
        call draw_tiles
        mov si,farewell
        call say
        mov bl,YELLOW
        mov cx,5
        mov ax,[score]
        mov dx,18 << 8 | 21
        call say_number
        mov ax,[best]
        mov dh,20
        call say_number
        mov si,anthem
        call play
        call wait_go
        jmp main

keep_score:
        mov ax,1
        call add_to_game
        mov ax,[score]
        cmp ax,[best]
        jbe save_record
        mov [best],ax
        jmp save_record

; Sets Z if a monster is at DI, and returns it in BX.
monster_at:
        mov bx,monsters
.next:  cmp di,[bx+PLACE]
        je .done
        add bx,MONSTER_SIZE
        cmp bx,monsters + MONSTERS_SIZE
        jb .next
        or bx,bx
.done:  ret

; The hero has met monster BX. That is its end, and costs him a heart unless he is invincible.
clash:  pusha
        mov word [bx+PLACE],0
        cmp word [shielded],0
        je .hurt
        add word [score],100
        mov si,chime
        jmp .sound
.hurt:  sub word [hearts],1
        adc word [hearts],0
        mov byte [hurt],1
        mov si,ouch
.sound: call play
        popa
        ret

; Only those near the hero are awake. A bat flutters, and the others chase him: a slime at every second step, and a
; ghost at three in four. None leaves its room.
move_monsters:
        mov si,monsters
.next:  mov word [si+MOTION],0
        cmp word [frozen],0
        jne .done
        call offset_of
        call lengths
        cmp cl,SPAN
        jae .done
        cmp ch,SPAN
        jae .done
        mov bx,[si+KIND]
        cmp bx,BAT
        je .flutter
        mov dl,[bx+.rests]
        test dl,[turns]
        jz .done
        mov dx,0x0200           ; Up in DL, and left in DH.
        cmp ah,0
        jg .vertical
        inc dl
.vertical:
        cmp al,0
        jg .horizontal
        inc dh
.horizontal:
        cmp ch,cl
        jae .chase
        rol dx,8
        rol cx,8
.chase: mov al,dl
        call step_monster
        jz .done
        cmp cl,0
        je .done
        mov al,dh
        jmp .last
.flutter:
        mov ax,4
        call random
.last:  call step_monster
.done:  add si,MONSTER_SIZE
        cmp si,monsters + MONSTERS_SIZE
        jb .next
        ret
; By kind: it rests when these bits of `turns` are clear.
.rests: #d8 0, 1, 3

; Moves monster SI in direction AL, and sets Z if it could go.
step_monster:
        pusha
        cbw
        imul bp,ax,2
        mov di,[si+PLACE]
        add di,[bp+map_steps]
        cmp byte [di+map],FLOOR
        jne .done
        call monster_at
        jz .blocked
        mov [si+PLACE],di
        mov ax,[bp+dot_steps]
        mov [si+MOTION],ax
        cmp di,[hero]
        jne .moved
        mov bx,si
        call clash
.moved: cmp al,al
        jmp .done
.blocked:
        or al,1
.done:  popa
        ret

; Returns how far monster SI is to the right of the hero in AL, and below him in AH.
offset_of:
        push dx
        mov dx,[hero]
        shl dx,2
        shr dl,2
        mov ax,[si+PLACE]
        shl ax,2
        shr al,2
        sub al,dl
        sub ah,dh
        pop dx
        ret

; Returns AL and AH without their signs in CL and CH.
lengths:
        mov cx,ax
.across:
        neg cl
        js .across
.down:  neg ch
        js .down
        ret

creak:  note DO,3,3
        note MI,3,3
        note SOL,3,3
        #d8 0
sparkle:
        note DO,5,3
        note MI,5,3
        note SOL,5,3
        note DO,6,3
        #d8 0
ouch:   note FA,3,3
        note RE,3,3
        note DO,2,3
        #d8 0
dirge:  note LA,3,20
        note FA,3,20
        note MI,3,20
        note RE,3,20
        #d8 0

record_name:
        #d "MAZE.SAV\0"
name:   #d "DIAMOND MAZE\0"
last_words:
        #d "DAYLIGHT!\0"
last_scene:
        #d8 DIAMOND, DIAMOND, FLOOR, HERO, FLOOR, DIAMOND, DIAMOND, END
instructions:
        line 7,2,WHITE,"Gather the diamonds on three floors."
        line 8,2,SILVER,"A key opens the doors of its colour."
        line 9,2,SILVER,"Monsters move when you do; B waits."
        line 12,8,PURPLE,"Invincibility: hunt them"
        line 14,8,CYAN,"Freeze: they stand still"
        line 16,8,RED,"Health: all your hearts"
        line 18,8,YELLOW,"Wealth: 250 points"
        line 21,4,GREY,"Game <       >   Best"
        line 23,2,CYAN,"Press B or Space."
        line 23,24,SLATE,"Q goes to DOS."
        #d8 END
panel:  line 0,PANEL,GREY,"Floor"
        line 1,PANEL,GREY,"Pts"
        #d8 END
arrival:
        line MESSAGE_ROW,1,SILVER,"Find every diamond, then the stairs."
        #d8 END
locked: line MESSAGE_ROW,1,SILVER,"It needs the key of its colour."
        #d8 END
barred: line MESSAGE_ROW,1,SILVER,"There are diamonds left on this floor."
        #d8 END
found_key:
        line MESSAGE_ROW,1,WHITE,"A key! Look for its doors."
        #d8 END
found_invincibility:
        line MESSAGE_ROW,1,PURPLE,"You are invincible for 40 steps."
        #d8 END
found_freeze:
        line MESSAGE_ROW,1,CYAN,"The monsters freeze for 40 steps."
        #d8 END
found_health:
        line MESSAGE_ROW,1,RED,"You feel as good as new."
        #d8 END
found_wealth:
        line MESSAGE_ROW,1,YELLOW,"Liquid gold! 250 points."
        #d8 END
all_found:
        line MESSAGE_ROW,1,CYAN,"That was the last. Now the stairs!"
        #d8 END
fallen: line MESSAGE_ROW,1,RED,"The maze keeps you. Press B."
        #d8 END
farewell:
        line 15,4,WHITE,"You climb out with every diamond."
        line 18,14,SILVER,"Score"
        line 20,14,SILVER,"Best"
        #d8 END

#include "maze_generator.asm"
#include "maze_view.asm"
