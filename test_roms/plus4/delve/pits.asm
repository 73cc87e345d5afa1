; The pits, as text, and how one is put on the screen.

; By pit.
reload_frames:
    #d8 170, 150, 150
bomb_chances:
    #d8 5, 7, 9
earth_colours:
    #d8 0x29, 0x28, 0x24
plans_low:
    #d8 lo(first_pit), lo(second_pit), lo(third_pit)
plans_high:
    #d8 hi(first_pit), hi(second_pit), hi(third_pit)

build_pit:
    jsr load_font
    lda #0x1E
    jsr begin_page
    lda #0
    ldx #hatch + 1 - fate
.forget:
    sta fate,x
    dex
    bpl .forget
    sta shell + 1
    sta bullet + 1
    inc actor_count
    lda #3
    sta jewels
    lda #RIGHT
    sta way
    sta facing
    jsr start_scan
    ldx pit
    lda reload_frames,x
    sta reload
    lda earth_colours,x
    sta colours + EARTH - EMPTY
    lda #lo(SCREEN + 2 * 40)
    sta here
    lda #hi(SCREEN + 2 * 40)
    sta here + 1
    lda #lo(surface)
    ldy #hi(surface)
    jsr draw_plan
    ldx pit
    lda plans_low,x
    ldy plans_high,x
    jsr draw_plan
    ldx actor_count
.actor:
    dex
    jsr draw_actor
    txa
    bne .actor
    rts

; Draws the plan at A and Y, up to its zero, from `here` on.
draw_plan:
    sta text
    sty text + 1
.cell:
    ldy #0
    lda (text),y
    beq .done
    jsr note_place
    ldx #signs.end - signs
.look:
    dex
    cmp signs,x
    bne .look
    lda meanings,x
    jsr put_here
    ldy #RIGHT
    jsr step_here
    inc text
    bne .cell
    inc text + 1
    bne .cell
.done:
    rts

; Remembers `here` if sign A is the gate, the hatch or an actor.
note_place:
    pha
    ldx #0
    cmp #"G"
    beq .door
    ldx #hatch - gate
    cmp #"H"
    beq .door
    ldx #0
    cmp #"@"
    beq .actor
    cmp #"R"
    bne .done
    ldx actor_count
    inc actor_count
.actor:
    lda here
    sta place_low,x
    sta home_low,x
    lda here + 1
    sta place_high,x
    sta home_high,x
    bne .done
.door:
    lda here
    sta gate,x
    lda here + 1
    sta gate + 1,x
.done:
    pla
    rts

signs:
    #d " @RHG:#O*Jv=~M_^()TUVabcdef"
.end:
meanings:
    #d8 EMPTY, EMPTY, EMPTY, EMPTY, GATE, EARTH, WALL, ROCK, GEM, JEWEL, CHUTE, BRIDGE, ACID, MONSTER, SKY
    #d8 MOUNTAIN, MOUNTAIN + 1, MOUNTAIN + 2, TANK, TANK + 1, TANK + 2
    #d8 SHIP, SHIP + 1, SHIP + 2, SHIP + 3, SHIP + 4, SHIP + 5

surface:
    #d "_______________(^^^^^^)_________________"
    #d "__ace_________(^^^^^^^^)________________"
    #d "__bdf________(^^^^^^^^^^)____________TUV"
    #d8 0

first_pit:
    #d "###@####################################"
    #d "#           H    ::::O:::::::O::::*::::#"
    #d "# ###########::: ::::::::O:::::::::O:::#"
    #d "# ###########::: :::*::::::     R   :::#"
    #d "#           G:::        O:: ::::::: :*:#"
    #d "##=========##::O::::::: ::: ::*O::: :::#"
    #d "##~~~~M~~~~##::::*::::: ::: ::::::: :O:#"
    #d "#############::::::O:::             :::#"
    #d "#::O:::::O::::::::::::: ::::O::::::::::#"
    #d "#:*::::::::::O::::O:::: :::::::::O::*::#"
    #d "#::::       R           ::O:::*::::::::#"
    #d "#:O:: :::::::::::*::::::::::::::       #"
    #d "#:::: ::O:::::O:::::::O:::::O::: ::O:: #"
    #d "#:*:: :::::#vvvvvvvvvvvvvvv#:::: ::::: #"
    #d "#:::: :::*:#               #:O::   R   #"
    #d "#::O: :::::#               #:::::::::::#"
    #d "#::::    ::#               #::::O::::O:#"
    #d "#:::::::::::               ::::::::*:::#"
    #d "#::*::::O::#  J    J    J  #::*::::::::#"
    #d "########################################"
    #d8 0

second_pit:
    #d "###@####################################"
    #d "#             H  :O::O:::*:O::O:::O::*:#"
    #d "# #############: ::::::::::::::::::::::#"
    #d "# #############:       R      :O:::O:::#"
    #d "#             G::O:O:::::O::: :::*:::::#"
    #d "##===========##:::::::*:::::: :::::::O:#"
    #d "##~~~~~M~~~~~##:O::######::O:      ::::#"
    #d "###############:::::O:*:#::::::O:: :O::#"
    #d "#:*::O:::O:::::::::::::O#:O::::::: ::::#"
    #d "#::::::::::::O::: ::O:::####:*:O::  R  #"
    #d "#:O:    R         ::::::::O#:::::::::: #"
    #d "#::: ::::O:::*::: :O::*::::#########:: #"
    #d "#:O: :*:::::::O:: :::::#vvvvvvvvvvv#:: #"
    #d "#::: ::::O::::::: ::O::#           #:: #"
    #d "#:::              :::::#           #:: #"
    #d "#::O:::::#####:::O:::O:#           #:: #"
    #d "#::::O:::#*:*#:::::::::#           ::: #"
    #d "#:*::::::#:O:#::    R  :           #:O:#"
    #d "#::::::::::::::::::::::# J   J   J #:*:#"
    #d "########################################"
    #d8 0

third_pit:
    #d "###@####################################"
    #d "#               H :O:O::O:*:O::O:O::O:*#"
    #d "# ###############::::::::::::::::::::::#"
    #d "# ###############:O:    R        :O::O:#"
    #d "#               G::: :O::O:::O:: ::::::#"
    #d "##=============##:O: :::::*::::: :O:*::#"
    #d "##~~~M~~~~~M~~~##::: :O:#####:O: ::::::#"
    #d "#################:::    :*:*#:::    R  #"
    #d "#*:O::O::O::O::O:::O:::O::::#:O::::O:: #"
    #d "#:::::::::::::::::::::::##### :::::::: #"
    #d "#:O:   R       :O:*:O::::O::: :O:*:O:: #"
    #d "#::: ::O:::O:: :::::::O:::::: :::::::: #"
    #d "###################::::::O::           #"
    #d "#vvvvvvvvvvvvvvvvv#:O::O:::: :O:::O::O:#"
    #d "#                 #::::::::: ::::::::::#"
    #d "#                 #:   R     :O::####::#"
    #d "#                 #: ::O::O::::::#**#:O#"
    #d "#                  : :::::::O:O::#::#::#"
    #d "# J      J      J #:::*:::::::::::::::*#"
    #d "########################################"
    #d8 0
