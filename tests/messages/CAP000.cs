using System;

class Unchecked
{
    void Syntax(int n)
    {
        Keep(() => n + );
    }

    void Conflict(int n)
    {
<<<<<<< HEAD
        Keep(() => n);
=======
        Keep(() => -n);
>>>>>>> topic
    }

    void OpenString(int n)
    {
        Keep(() => "total + n);
    }
}
