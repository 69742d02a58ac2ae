# Two cycles on six stickers, two of which are identical.
M_M_P:=(1,2,3);
M_2Q:=(3,4)(5,6,1);
Gen:=[
M_M_P,M_2Q
];
ip:=[[1],[2,4]];
