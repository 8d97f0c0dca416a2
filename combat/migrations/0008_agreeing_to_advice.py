from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0007_the_computer_takes_a_seat"),
    ]

    operations = [
        migrations.AddField(
            model_name="battle",
            name="agreed_to_advice",
            field=models.CharField(blank=True, max_length=2),
        ),
    ]
